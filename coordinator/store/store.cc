#include "coordinator/store/store.h"

#include <ctime>
#include <thread>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/store/seal.h"
#include "job/spec/remark.h"
#include "job/spec/version.h"

namespace leitai {
namespace {

using Blob = Database::Blob;
using Row = Database::Row;

}  // namespace

absl::Status Store::AddJob(StoredJob& job, const std::vector<Opening>& book,
                           const RequestMark& request) {
  job.created = std::time(nullptr);
  ASSIGN_OR_RETURN(
      job.id,
      database_.Number(
          "INSERT INTO jobs (key, created, state, standing_owner, spec, incidents, request_id, "
          "request_hash, parent, step) VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), ?, nullif(?, 0), "
          "?) RETURNING id",
          {job.key, job.created, int64_t{job.state}, int64_t{job.daemon_owner},
           Blob{Seal(job.spec)}, Blob{Seal(job.incidents)}, request.id, request.hash, job.parent,
           job.step}));
  for (uint64_t number = 0; number < book.size(); ++number) {
    RETURN_IF_ERROR(database_.Run("INSERT INTO openings VALUES (?, ?, ?, ?)",
                                  {job.id, number, book[number].fen, book[number].moves}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<JobId>> Store::JobOfRequest(const RequestMark& request) {
  absl::StatusOr<std::optional<JobId>> found = std::nullopt;
  RETURN_IF_ERROR(database_.Run(
      "SELECT id, request_hash FROM jobs WHERE request_id = ?", {request.id}, [&](const Row& row) {
        found = row.Int(0);
        if (row.Bytes(1) != request.hash) {
          found = BadInput("the request id {} belongs to job {}, which is a different job",
                           Quoted(request.id), row.Int(0));
        }
        return false;
      }));
  return found;
}

absl::Status Store::UpdateJob(const StoredJob& job) {
  return database_.Run(
      "UPDATE jobs SET state = ?1, error = ?2, standing_owner = ?3, epoch = ?4, spec = ?5, "
      "incidents = ?6, unannounced = unannounced OR "
      "(?3 AND parent IS NULL AND ?1 IN (3, 4) AND state != ?1) WHERE id = ?7",
      {int64_t{job.state}, job.error, int64_t{job.daemon_owner}, int64_t{job.epoch},
       Blob{Seal(job.spec)}, Blob{Seal(job.incidents)}, job.id});
}

absl::Status Store::UpdateIncidents(JobId job, const v1::Incidents& incidents) {
  return database_.Run("UPDATE jobs SET incidents = ? WHERE id = ?", {Blob{Seal(incidents)}, job});
}

absl::StatusOr<StoredJob> Store::FindJob(JobId id) {
  absl::StatusOr<StoredJob> found =
      absl::NotFoundError(id == 0 ? "there are no jobs" : fmt::format("there is no job {}", id));
  RETURN_IF_ERROR(database_.Run(
      "SELECT id, key, created, state, error, standing_owner, epoch, spec, incidents, parent, step "
      "FROM jobs "
      "WHERE id = coalesce(nullif(?, 0), (SELECT max(id) FROM jobs WHERE parent IS NULL))",
      {id}, [&](const Row& row) {
        found = StoredJob{.id = static_cast<JobId>(row.Int(0)),
                          .key = static_cast<uint64_t>(row.Int(1)),
                          .created = row.Int(2),
                          .state = static_cast<v1::JobState>(row.Int(3)),
                          .error = std::string(row.Bytes(4)),
                          .daemon_owner = row.Int(5) != 0,
                          .epoch = static_cast<uint32_t>(row.Int(6)),
                          .parent = static_cast<JobId>(row.Int(9)),
                          .step = std::string(row.Bytes(10))};
        if (!Unseal(row.Bytes(7), found->spec) || !Unseal(row.Bytes(8), found->incidents))
          found = database_.Damage(fmt::format("job {}", row.Int(0)));
        return false;
      }));
  if (found.ok()) AddMissingVersions(found->spec);
  return found;
}

absl::Status Store::DeleteJob(JobId job) {
  return Transact([&]() -> absl::Status {
    // A job that was borrowed passes to its first borrower.
    for (const char* sql :
         {"DELETE FROM borrowed_jobs WHERE workflow = ?",
          "UPDATE jobs SET parent = (SELECT min(workflow) FROM borrowed_jobs WHERE job = id) "
          "WHERE parent = ? AND id IN (SELECT job FROM borrowed_jobs)"}) {
      RETURN_IF_ERROR(database_.Run(sql, {job}));
    }
    RETURN_IF_ERROR(database_.Run(
        "DELETE FROM borrowed_jobs WHERE workflow = (SELECT parent FROM jobs WHERE id = job)"));
    ASSIGN_OR_RETURN(const std::vector<JobId> ids,
                     Numbers("SELECT id FROM jobs WHERE ?1 IN (id, parent)", {job}));
    for (const JobId id : ids) {
      for (const char* sql :
           {"DELETE FROM jobs WHERE id = ?", "DELETE FROM notes WHERE job = ?",
            "DELETE FROM totals WHERE job = ?", "DELETE FROM outputs WHERE job = ?",
            "INSERT INTO deleted_jobs VALUES (?)"}) {
        RETURN_IF_ERROR(database_.Run(sql, {id}));
      }
    }
    return absl::OkStatus();
  });
}

absl::Status Store::Purge() {
  ASSIGN_OR_RETURN(const std::vector<JobId> jobs, Numbers("SELECT id FROM deleted_jobs"));
  for (const JobId job : jobs) {
    for (const char* sql : {"DELETE FROM attempts WHERE rowid IN "
                            "(SELECT rowid FROM attempts WHERE job = ?1 LIMIT 2000)",
                            "DELETE FROM games WHERE (job, first, second, result, reason, number) "
                            "IN (SELECT job, first, second, result, reason, number FROM games "
                            "WHERE job = ?1 LIMIT 20000)",
                            "DELETE FROM openings WHERE job = ?1 AND number IN "
                            "(SELECT number FROM openings WHERE job = ?1 LIMIT 20000)"}) {
      for (int64_t removed = 1; removed > 0; std::this_thread::sleep_for(5ms)) {
        RETURN_IF_ERROR(database_.Run(sql, {job}));
        removed = database_.changes();
      }
    }
    RETURN_IF_ERROR(database_.Run("DELETE FROM deleted_jobs WHERE id = ?", {job}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<JobId>> Store::JobIds() {
  return Numbers("SELECT id FROM jobs ORDER BY id");
}

absl::StatusOr<std::vector<JobId>> Store::TopLevelJobIds() {
  return Numbers("SELECT id FROM jobs WHERE parent IS NULL ORDER BY id");
}

absl::StatusOr<std::vector<JobId>> Store::UnannouncedJobIds() {
  return Numbers("SELECT id FROM jobs WHERE unannounced ORDER BY id");
}

absl::Status Store::SetUnannounced(JobId job, bool is_unannounced) {
  return database_.Run("UPDATE jobs SET unannounced = ? WHERE id = ?",
                       {int64_t{is_unannounced}, job});
}

absl::StatusOr<std::vector<JobId>> Store::UnfinishedJobIds() {
  return Numbers(
      "SELECT id FROM jobs WHERE state = ? AND standing_owner AND parent IS NULL ORDER BY id",
      {int64_t{v1::JOB_STATE_RUNNING}});
}

absl::StatusOr<std::vector<Opening>> Store::Book(JobId job) {
  std::vector<Opening> book;
  RETURN_IF_ERROR(database_.Run(
      "SELECT fen, moves FROM openings WHERE job = ? ORDER BY number", {job}, [&](const Row& row) {
        book.push_back({std::string(row.Bytes(0)), std::string(row.Bytes(1))});
        return true;
      }));
  return book;
}

absl::Status Store::AddRemark(JobId job, const v1::Remark& remark) {
  return database_.Run("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?)",
                       {job, int64_t{remark.is_warning()}, RemarkText(remark), Blob{Seal(remark)}});
}

absl::StatusOr<std::vector<v1::Remark>> Store::Remarks(JobId job) {
  std::vector<v1::Remark> remarks;
  RETURN_IF_ERROR(
      database_.Run("SELECT warning, text, remark FROM notes WHERE job = ? ORDER BY rowid", {job},
                    [&](const Row& row) {
                      v1::Remark& remark = remarks.emplace_back();
                      // Format 1 has only the text.
                      if (!Unseal(row.Bytes(2), remark))
                        remark = UncodedWarning(std::string(row.Bytes(1)));
                      remark.set_is_warning(row.Int(0) != 0);
                      return true;
                    }));
  return remarks;
}

absl::Status Store::SaveTotals(JobId job, const SavedTotals& totals) {
  return database_.Run("INSERT OR REPLACE INTO totals VALUES (?, ?, ?, ?)",
                       {job, totals.units, Blob{Seal(totals.bytes)}, Blob{Seal(totals.workers)}});
}

absl::StatusOr<std::optional<SavedTotals>> Store::Totals(JobId job) {
  std::optional<SavedTotals> totals;
  RETURN_IF_ERROR(database_.Run(
      "SELECT units, totals, workers FROM totals WHERE job = ?", {job}, [&](const Row& row) {
        const auto bytes = Unseal(row.Bytes(1));
        const auto workers = Unseal(row.Bytes(2));
        if (bytes && workers)
          totals = {static_cast<uint64_t>(row.Int(0)), std::string(*bytes), std::string(*workers)};
        return false;
      }));
  return totals;
}

absl::Status Store::PrepareForResults() { return database_.Run("PRAGMA cache_size = -32768"); }

absl::Status Store::AddAttempt(const Attempt& attempt) {
  const auto write = [&](const char* sql) {
    return database_.Run(sql, {attempt.job, attempt.unit, attempt.attempt, int64_t{attempt.status},
                               attempt.fingerprint, attempt.worker, int64_t{std::time(nullptr)},
                               Blob{attempt.result}});
  };
  // One statement for both would first copy each page that it changes, so as to undo itself.
  RETURN_IF_ERROR(
      write("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (job, unit, attempt) DO NOTHING"));
  if (attempt.status != v1::ATTEMPT_STATUS_RESULT) return absl::OkStatus();
  if (database_.changes() == 0) {
    RETURN_IF_ERROR(write(
        "UPDATE attempts SET (status, fingerprint, worker, stored, result) = (?4, ?5, ?6, ?7, ?8) "
        "WHERE (job, unit, attempt, status) = (?1, ?2, ?3, 2)"));
  }
  return database_.changes() > 0 ? IndexGames(attempt) : absl::OkStatus();
}

absl::StatusOr<std::vector<uint64_t>> Store::UnitsWithResults(JobId job, uint64_t first) {
  return Numbers("SELECT unit FROM attempts WHERE job = ? AND unit >= ? AND status = 1",
                 {job, first});
}

absl::StatusOr<std::vector<uint64_t>> Store::UnitsOfWorker(JobId job, std::string_view worker) {
  return Numbers(
      "SELECT unit FROM attempts INDEXED BY one_result_a_unit "
      "WHERE job = ? AND status = 1 AND worker = ?",
      {job, worker});
}

absl::Status Store::Discard(StoredJob& job, const std::string& worker) {
  ASSIGN_OR_RETURN(const std::vector<uint64_t> units, UnitsOfWorker(job.id, worker));
  for (const uint64_t unit : units) {
    RETURN_IF_ERROR(UnindexGames(job.id, unit));
    RETURN_IF_ERROR(
        database_.Run("UPDATE attempts SET status = 3 WHERE job = ? AND unit = ? AND status = 1",
                      {job.id, unit}));
  }
  (*job.incidents.mutable_discarded_units())[worker] += units.size();
  return database_.Run("DELETE FROM totals WHERE job = ?", {job.id});
}

absl::Status Store::VisitAttempts(JobId job, uint64_t first,
                                  const std::function<bool(v1::StoredUnit&)>& visit) {
  absl::Status damage;
  v1::StoredUnit unit;
  RETURN_IF_ERROR(database_.Run(
      "SELECT unit, attempt, status, worker, stored, result, EXISTS ("
      "  SELECT 1 FROM attempts earlier INDEXED BY repeats"
      "  WHERE earlier.job = this.job AND earlier.fingerprint = this.fingerprint"
      "  AND earlier.unit < this.unit AND earlier.status = 1"
      ") FROM attempts this WHERE job = ? AND unit >= ? ORDER BY unit, attempt",
      {job, first}, [&](const Row& row) {
        unit.set_number(row.Int(0));
        unit.set_attempt(row.Int(1));
        unit.set_status(static_cast<v1::AttemptStatus>(row.Int(2)));
        unit.set_counted(unit.status() == v1::ATTEMPT_STATUS_RESULT);
        unit.mutable_worker()->assign(row.Bytes(3));
        unit.mutable_store_time()->set_seconds(row.Int(4));
        unit.set_repeat(row.Int(6) != 0);
        if (Unseal(row.Bytes(5), *unit.mutable_result())) return visit(unit);
        damage = database_.Damage(fmt::format("unit {} of job {}", unit.number(), job));
        return false;
      }));
  return damage;
}

absl::Status Store::VisitResult(JobId job, uint64_t unit,
                                const std::function<void(const v1::StoredUnit&)>& visit) {
  return VisitAttempts(job, unit, [&](const v1::StoredUnit& attempt) {
    if (attempt.number() != unit) return false;
    if (attempt.counted()) visit(attempt);
    return !attempt.counted();
  });
}

absl::StatusOr<std::map<std::string, std::string>> Store::Quarantined() {
  std::map<std::string, std::string> causes;
  RETURN_IF_ERROR(database_.Run("SELECT worker, cause FROM quarantine", {}, [&](const Row& row) {
    causes.emplace(row.Bytes(0), row.Bytes(1));
    return true;
  }));
  return causes;
}

absl::Status Store::Quarantine(std::string_view worker, std::string_view cause) {
  return database_.Run("INSERT OR IGNORE INTO quarantine VALUES (?, ?)", {worker, cause});
}

absl::Status Store::Release(std::string_view worker) {
  return database_.Run("DELETE FROM quarantine WHERE worker = ?", {worker});
}

absl::StatusOr<std::vector<uint64_t>> Store::Numbers(
    const char* sql, std::initializer_list<Database::Value> values) {
  std::vector<uint64_t> numbers;
  RETURN_IF_ERROR(database_.Run(sql, values, [&](const Row& row) {
    numbers.push_back(row.Int(0));
    return true;
  }));
  return numbers;
}

}  // namespace leitai
