#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "engine/game/game.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

using JobId = uint64_t;

struct StoredJob {
  JobId id = 0;
  uint64_t key = 0;
  int64_t created = 0;
  // Running, whether or not a process still runs it: only its lock tells.
  v1::JobState state = v1::JOB_STATE_RUNNING;
  std::string error;
  // Last run by a standing coordinator, and not by a command's private one.
  bool standing_owner = false;
  uint32_t epoch = 0;
  v1::JobSpec spec;
};

struct Note {
  bool warning = false;
  std::string text;

  bool operator==(const Note&) const = default;
};

struct Attempt {
  JobId job = 0;
  uint64_t unit = 0;
  uint64_t attempt = 0;
  // Kept, and never counted.
  bool revoked = false;
  uint64_t fingerprint = 0;
  std::string worker;
  // A serialized v1::UnitResult.
  std::string result;
};

struct SavedTotals {
  uint64_t units = 0;
  std::string bytes;
};

// Jobs and their results, through one connection. Not thread-safe.
class Store {
 public:
  explicit Store(Database database) : database_(std::move(database)) {}

  absl::Status Transact(const std::function<absl::Status()>& body) {
    return database_.Transact(body);
  }

  // Sets the job's `id` and `created`.
  absl::Status AddJob(StoredJob& job, const std::vector<Opening>& book);
  absl::Status UpdateJob(const StoredJob& job);
  // Id 0 is the newest.
  absl::StatusOr<StoredJob> FindJob(JobId id);
  absl::StatusOr<std::vector<JobId>> JobIds();
  // Those that a standing coordinator was running.
  absl::StatusOr<std::vector<JobId>> UnfinishedJobIds();
  absl::StatusOr<std::vector<Opening>> Book(JobId job);

  // Does nothing for a note that the job has.
  absl::Status AddNote(JobId job, const Note& note);
  absl::StatusOr<std::vector<Note>> Notes(JobId job);

  absl::Status SaveTotals(JobId job, const SavedTotals& totals);
  absl::StatusOr<std::optional<SavedTotals>> Totals(JobId job);

  // An attempt is stored once, and stays its unit's result if it ever was. Fails for a unit's
  // second result.
  absl::Status AddAttempt(const Attempt& attempt);

  // The numbers of the units from `first` on that have a result.
  absl::StatusOr<std::vector<uint64_t>> UnitsWithResults(JobId job, uint64_t first);

  // Visits attempts in order from `first` on, until `visit` returns false. Here `counted` means
  // only that the attempt is its unit's result.
  absl::Status VisitAttempts(JobId job, uint64_t first,
                             const std::function<bool(v1::StoredUnit&)>& visit);

 private:
  absl::StatusOr<std::vector<uint64_t>> Numbers(const char* sql,
                                                std::initializer_list<Database::Value> values = {});

  Database database_;
};

}  // namespace leitai
