#include "coordinator/store/schema.h"

#include <array>

namespace leitai {
namespace {

// "LTai".
constexpr int64_t kApplicationId = 0x4C546169;

// A step never changes once it is released. Each BLOB is a message, sealed with a checksum.
constexpr std::array kMigrations = {
    R"sql(
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL UNIQUE,        -- what workers call it
    created INTEGER NOT NULL,           -- Unix seconds
    state INTEGER NOT NULL,             -- leitai.v1.JobState
    error TEXT NOT NULL DEFAULT '',
    standing_owner INTEGER NOT NULL,    -- last run by `leitai coordinator`, which takes it up again
    epoch INTEGER NOT NULL DEFAULT 0,   -- the times that it was taken up again
    spec BLOB NOT NULL,                 -- leitai.v1.JobSpec
    incidents BLOB NOT NULL,            -- leitai.v1.Incidents
    request_id TEXT UNIQUE,             -- the sender's, and a hash of what was sent
    request_hash TEXT NOT NULL
  );
  CREATE TABLE deleted_jobs (           -- whose openings, attempts and games are not all gone yet
    id INTEGER PRIMARY KEY
  );
  CREATE TABLE openings (
    job INTEGER NOT NULL,
    number INTEGER NOT NULL,            -- in the order of play
    fen TEXT NOT NULL,
    moves TEXT NOT NULL,
    PRIMARY KEY (job, number)
  ) WITHOUT ROWID;
  CREATE TABLE notes (
    job INTEGER NOT NULL,
    warning INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (job, warning, text)
  );
  CREATE TABLE attempts (
    job INTEGER NOT NULL,
    unit INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    status INTEGER NOT NULL,            -- leitai.v1.AttemptStatus; 1 is the unit's result
    fingerprint INTEGER NOT NULL,       -- equal for repeats
    worker TEXT NOT NULL,
    stored INTEGER NOT NULL,            -- Unix seconds
    result BLOB NOT NULL                -- leitai.v1.UnitResult
  );
  CREATE UNIQUE INDEX attempts_in_order ON attempts (job, unit, attempt);
  CREATE UNIQUE INDEX one_result_a_unit ON attempts (job, unit) WHERE status = 1;
  CREATE INDEX repeats ON attempts (job, fingerprint, unit) WHERE status = 1;
  CREATE TABLE games (                  -- an index of the games in units' results
    job INTEGER NOT NULL,
    first INTEGER NOT NULL,             -- as in leitai.v1.GameRecord
    second INTEGER NOT NULL,
    result INTEGER NOT NULL,
    reason TEXT NOT NULL,
    number INTEGER NOT NULL,            -- from 1, as in exports
    PRIMARY KEY (job, first, second, result, reason, number)
  ) WITHOUT ROWID;
  CREATE TABLE totals (                 -- a cache of what the first `units` results add up to
    job INTEGER PRIMARY KEY,
    units INTEGER NOT NULL,
    totals BLOB NOT NULL,
    workers BLOB NOT NULL
  );
  CREATE TABLE quarantine (
    worker TEXT PRIMARY KEY,
    cause TEXT NOT NULL
  );
  CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    role INTEGER NOT NULL,              -- leitai.v1.Role
    issued INTEGER NOT NULL,            -- Unix seconds
    sha256 TEXT NOT NULL
  );
)sql",
    // Its specs hold versions and profiles, which an older Leitai would pass over. A workflow is a
    // job that has jobs of its own.
    R"sql(
  ALTER TABLE jobs ADD COLUMN unannounced INTEGER NOT NULL DEFAULT 0;  -- to `--on-finish`
  ALTER TABLE jobs ADD COLUMN parent INTEGER;   -- the workflow that made it
  ALTER TABLE jobs ADD COLUMN step TEXT;        -- what that workflow calls it
  ALTER TABLE notes ADD COLUMN remark BLOB;     -- leitai.v1.Remark
  CREATE UNIQUE INDEX one_job_a_step ON jobs (parent, step) WHERE parent IS NOT NULL;
CREATE INDEX jobs_by_step ON jobs (step) WHERE step IS NOT NULL;
CREATE INDEX unannounced_jobs ON jobs (id) WHERE unannounced;
CREATE TABLE borrowed_jobs (          -- that serve another workflow than their own for their step
  workflow INTEGER NOT NULL,
  job INTEGER NOT NULL,
  PRIMARY KEY (workflow, job)
) WITHOUT ROWID;
CREATE INDEX borrowers ON borrowed_jobs (job);
  CREATE TABLE outputs (                -- stored files that a job made, for later jobs to name
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (job, name)
  ) WITHOUT ROWID;
)sql"};

absl::StatusOr<int64_t> FormatOf(Database& database, Migrations steps) {
  ASSIGN_OR_RETURN(const int64_t tables, database.Number("SELECT count(*) FROM sqlite_schema"));
  ASSIGN_OR_RETURN(const int64_t application, database.Number("PRAGMA application_id"));
  ASSIGN_OR_RETURN(const int64_t format, database.Number("PRAGMA user_version"));
  if ((tables > 0 && application != kApplicationId) || format < 0) {
    return BadInput("{} is not Leitai's database", database.name());
  }
  if (format > std::ssize(steps)) {
    return BadInput("{} has format {}, and this Leitai reads up to {}; use a newer Leitai",
                    database.name(), format, steps.size());
  }
  return format;
}

}  // namespace

Migrations AllMigrations() { return kMigrations; }

absl::StatusOr<bool> NeedsMigration(Database& database, Migrations steps) {
  ASSIGN_OR_RETURN(const int64_t format, FormatOf(database, steps));
  return format < std::ssize(steps);
}

absl::Status Migrate(Database& database, Migrations steps) {
  ASSIGN_OR_RETURN(int64_t format, FormatOf(database, steps));
  RETURN_IF_ERROR(database.RunScript("PRAGMA journal_mode = WAL"));
  for (; format < std::ssize(steps); ++format) {
    RETURN_IF_ERROR(database.Transact([&] {
      return database.RunScript(
          fmt::format("{}; PRAGMA application_id = {}; PRAGMA user_version = {}", steps[format],
                      kApplicationId, format + 1));
    }));
  }
  return absl::OkStatus();
}

}  // namespace leitai
