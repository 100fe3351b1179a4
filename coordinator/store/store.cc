#include "coordinator/store/store.h"

#include <ctime>

namespace leitai {
namespace {

using Blob = Database::Blob;
using Row = Database::Row;

bool ParseColumn(const Row& row, int column, google::protobuf::MessageLite& message) {
  const std::string_view bytes = row.Bytes(column);
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace

absl::Status Store::AddJob(StoredJob& job, const std::vector<Opening>& book) {
  job.created = std::time(nullptr);
  ASSIGN_OR_RETURN(
      job.id, database_.Number("INSERT INTO jobs (key, created, state, standing_owner, "
                               "spec) VALUES (?, ?, ?, ?, ?) RETURNING id",
                               {job.key, job.created, int64_t{job.state},
                                int64_t{job.standing_owner}, Blob{job.spec.SerializeAsString()}}));
  for (uint64_t number = 0; number < book.size(); ++number) {
    RETURN_IF_ERROR(database_.Run("INSERT INTO openings VALUES (?, ?, ?, ?)",
                                  {job.id, number, book[number].fen, book[number].moves}));
  }
  return absl::OkStatus();
}

absl::Status Store::UpdateJob(const StoredJob& job) {
  return database_.Run(
      "UPDATE jobs SET state = ?, error = ?, standing_owner = ?, epoch = ?, spec = ? WHERE id = ?",
      {int64_t{job.state}, job.error, int64_t{job.standing_owner}, int64_t{job.epoch},
       Blob{job.spec.SerializeAsString()}, job.id});
}

absl::StatusOr<StoredJob> Store::FindJob(JobId id) {
  absl::StatusOr<StoredJob> found =
      absl::NotFoundError(id == 0 ? "there are no jobs" : fmt::format("there is no job {}", id));
  RETURN_IF_ERROR(
      database_.Run("SELECT id, key, created, state, error, standing_owner, epoch, spec FROM jobs "
                    "WHERE id = coalesce(nullif(?, 0), (SELECT max(id) FROM jobs))",
                    {id}, [&](const Row& row) {
                      found = StoredJob{.id = static_cast<JobId>(row.Int(0)),
                                        .key = static_cast<uint64_t>(row.Int(1)),
                                        .created = row.Int(2),
                                        .state = static_cast<v1::JobState>(row.Int(3)),
                                        .error = std::string(row.Bytes(4)),
                                        .standing_owner = row.Int(5) != 0,
                                        .epoch = static_cast<uint32_t>(row.Int(6))};
                      if (!ParseColumn(row, 7, found->spec))
                        found = Broken("job {} is damaged", row.Int(0));
                      return false;
                    }));
  return found;
}

absl::StatusOr<std::vector<JobId>> Store::JobIds() {
  return Numbers("SELECT id FROM jobs ORDER BY id");
}

absl::StatusOr<std::vector<JobId>> Store::UnfinishedJobIds() {
  return Numbers("SELECT id FROM jobs WHERE state = ? AND standing_owner ORDER BY id",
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

absl::Status Store::AddNote(JobId job, const Note& note) {
  return database_.Run("INSERT OR IGNORE INTO notes VALUES (?, ?, ?)",
                       {job, int64_t{note.warning}, note.text});
}

absl::StatusOr<std::vector<Note>> Store::Notes(JobId job) {
  std::vector<Note> notes;
  RETURN_IF_ERROR(database_.Run("SELECT warning, text FROM notes WHERE job = ? ORDER BY rowid",
                                {job}, [&](const Row& row) {
                                  notes.push_back({row.Int(0) != 0, std::string(row.Bytes(1))});
                                  return true;
                                }));
  return notes;
}

absl::Status Store::SaveTotals(JobId job, const SavedTotals& totals) {
  return database_.Run("INSERT OR REPLACE INTO totals VALUES (?, ?, ?)",
                       {job, totals.units, Blob{totals.bytes}});
}

absl::StatusOr<std::optional<SavedTotals>> Store::Totals(JobId job) {
  std::optional<SavedTotals> totals;
  RETURN_IF_ERROR(
      database_.Run("SELECT units, totals FROM totals WHERE job = ?", {job}, [&](const Row& row) {
        totals = {static_cast<uint64_t>(row.Int(0)), std::string(row.Bytes(1))};
        return false;
      }));
  return totals;
}

absl::Status Store::AddAttempt(const Attempt& attempt) {
  return database_.Run(
      "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (job, unit, attempt) "
      "DO UPDATE SET standing = excluded.standing WHERE excluded.standing < standing",
      {attempt.job, attempt.unit, attempt.attempt, int64_t{attempt.revoked}, attempt.fingerprint,
       attempt.worker, int64_t{std::time(nullptr)}, Blob{attempt.result}});
}

absl::StatusOr<std::vector<uint64_t>> Store::UnitsWithResults(JobId job, uint64_t first) {
  return Numbers("SELECT unit FROM attempts WHERE job = ? AND unit >= ? AND standing = 0",
                 {job, first});
}

absl::Status Store::VisitAttempts(JobId job, uint64_t first,
                                  const std::function<bool(v1::StoredUnit&)>& visit) {
  absl::Status damage;
  v1::StoredUnit unit;
  RETURN_IF_ERROR(database_.Run(
      "SELECT unit, attempt, standing, worker, stored, result, EXISTS ("
      "  SELECT 1 FROM attempts earlier INDEXED BY repeats WHERE earlier.job = this.job AND"
      "  earlier.fingerprint = this.fingerprint AND earlier.unit < this.unit AND earlier.standing "
      "= 0"
      ") FROM attempts this WHERE job = ? AND unit >= ? ORDER BY unit, attempt",
      {job, first}, [&](const Row& row) {
        unit.set_number(row.Int(0));
        unit.set_attempt(row.Int(1));
        unit.set_counted(row.Int(2) == 0);
        unit.set_worker(std::string(row.Bytes(3)));
        unit.mutable_store_time()->set_seconds(row.Int(4));
        unit.set_repeat(row.Int(6) != 0);
        if (ParseColumn(row, 5, *unit.mutable_result())) return visit(unit);
        damage = Broken("unit {} of job {} is damaged", unit.number(), job);
        return false;
      }));
  return damage;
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
