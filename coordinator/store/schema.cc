#include "coordinator/store/schema.h"

#include <array>

namespace leitai {
namespace {

// "LTai".
constexpr int64_t kApplicationId = 0x4C546169;

// Step n leads from format n to format n + 1. A step never changes once it is released.
constexpr std::array kMigrations = {R"sql(
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL UNIQUE,        -- what workers call it
    created INTEGER NOT NULL,           -- Unix seconds
    state INTEGER NOT NULL,             -- leitai.v1.JobState
    error TEXT NOT NULL DEFAULT '',
    standing_owner INTEGER NOT NULL,    -- last run by `leitai coordinator`, which takes it up again
    epoch INTEGER NOT NULL DEFAULT 0,   -- the times that it was taken up again
    spec BLOB NOT NULL                  -- leitai.v1.JobSpec
  );
  CREATE TABLE openings (
    job INTEGER NOT NULL REFERENCES jobs,
    number INTEGER NOT NULL,            -- in the order of play
    fen TEXT NOT NULL,
    moves TEXT NOT NULL,
    PRIMARY KEY (job, number)
  ) WITHOUT ROWID;
  CREATE TABLE notes (
    job INTEGER NOT NULL REFERENCES jobs,
    warning INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (job, warning, text)
  );
  CREATE TABLE attempts (
    job INTEGER NOT NULL REFERENCES jobs,
    unit INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    standing INTEGER NOT NULL,          -- 0: the unit's result; 1: revoked
    fingerprint INTEGER NOT NULL,       -- equal for repeats
    worker TEXT NOT NULL,
    stored INTEGER NOT NULL,            -- Unix seconds
    result BLOB NOT NULL                -- leitai.v1.UnitResult
  );
  CREATE UNIQUE INDEX attempts_in_order ON attempts (job, unit, attempt);
  CREATE UNIQUE INDEX one_result_a_unit ON attempts (job, unit) WHERE standing = 0;
  CREATE INDEX repeats ON attempts (job, fingerprint, unit) WHERE standing = 0;
  CREATE TABLE totals (                 -- a cache of what the first `units` results add up to
    job INTEGER PRIMARY KEY REFERENCES jobs,
    units INTEGER NOT NULL,
    totals BLOB NOT NULL
  );
)sql"};

absl::StatusOr<int64_t> FormatOf(Database& database) {
  ASSIGN_OR_RETURN(const int64_t tables, database.Number("SELECT count(*) FROM sqlite_schema"));
  ASSIGN_OR_RETURN(const int64_t application, database.Number("PRAGMA application_id"));
  ASSIGN_OR_RETURN(const int64_t format, database.Number("PRAGMA user_version"));
  if ((tables > 0 && application != kApplicationId) || format < 0) {
    return BadInput("its database is not Leitai's");
  }
  if (format > std::ssize(kMigrations)) {
    return BadInput(
        "its database has format {}, and this Leitai reads up to {}; use a newer Leitai", format,
        kMigrations.size());
  }
  return format;
}

}  // namespace

absl::StatusOr<bool> NeedsMigration(Database& database) {
  ASSIGN_OR_RETURN(const int64_t format, FormatOf(database));
  return format < std::ssize(kMigrations);
}

absl::Status Migrate(Database& database) {
  ASSIGN_OR_RETURN(int64_t format, FormatOf(database));
  RETURN_IF_ERROR(database.RunScript("PRAGMA journal_mode = WAL"));
  for (; format < std::ssize(kMigrations); ++format) {
    RETURN_IF_ERROR(database.Transact([&] {
      return database.RunScript(
          fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}",
                      kMigrations[format], kApplicationId, format + 1));
    }));
  }
  return absl::OkStatus();
}

}  // namespace leitai
