#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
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
  // Last run by a coordinator daemon, and not by a command's private one.
  bool daemon_owner = false;
  uint32_t epoch = 0;
  v1::JobSpec spec;
  v1::Incidents incidents;
  // The workflow that made it, or 0, and what that workflow calls it.
  JobId parent = 0;
  std::string step;
};

// A job of a workflow, without its contents.
struct StoredStep {
  std::string name;
  JobId id = 0;
  v1::JobState state{};
  // It changes whenever an ended job does.
  uint64_t stamp = 0;
};

// What makes a submission safe to repeat.
struct RequestMark {
  // Empty if the sender gave none.
  std::string id;
  std::string hash;
};

// What a list of games can be filtered by.
struct GameFacets {
  static std::vector<GameFacets> AllIn(const v1::UnitResult& result) {
    std::vector<GameFacets> kinds;
    for (const v1::GameRecord& game : result.games())
      kinds.push_back({game.first(), game.second(), game.result(), game.reason()});
    return kinds;
  }

  int64_t first = 0;
  int64_t second = 0;
  v1::GameResult result{};
  std::string reason;
};

struct GameQuery {
  // Of the games with numbers from `lowest` to `highest`, the first `most`, or else the last.
  uint64_t lowest = 1;
  uint64_t highest = 0;
  size_t most = 0;
  bool from_the_end = false;
  // If empty, all are.
  std::function<bool(const GameFacets&)> is_wanted;
};

struct Attempt {
  JobId job = 0;
  uint64_t unit = 0;
  uint64_t attempt = 0;
  v1::AttemptStatus status = v1::ATTEMPT_STATUS_RESULT;
  uint64_t fingerprint = 0;
  std::string worker;
  // A sealed v1::UnitResult.
  std::string result;
  // Those in it, if it is its unit's result.
  std::vector<GameFacets> games;
};

struct SavedTotals {
  uint64_t units = 0;
  std::string bytes;
  std::string workers;
};

// Jobs and their results, through one connection. Not thread-safe.
class Store {
 public:
  explicit Store(Database database) : database_(std::move(database)) {}

  absl::Status Transact(const std::function<absl::Status()>& body) {
    return database_.Transact(body);
  }

  // Sets the job's `id` and `created`.
  absl::Status AddJob(StoredJob& job, const std::vector<Opening>& book,
                      const RequestMark& request = {});
  // The job that this request made before, if any. Fails if another request had its id.
  absl::StatusOr<std::optional<JobId>> JobOfRequest(const RequestMark& request);
  absl::Status UpdateJob(const StoredJob& job);
  absl::Status UpdateIncidents(JobId job, const v1::Incidents& incidents);
  // Id 0 is the newest that no workflow made.
  absl::StatusOr<StoredJob> FindJob(JobId id);
  absl::StatusOr<std::vector<JobId>> JobIds();
  // Those that no workflow made.
  absl::StatusOr<std::vector<JobId>> TopLevelJobIds();
  // The jobs that a workflow has made or borrowed.
  absl::StatusOr<std::vector<StoredStep>> Steps(JobId workflow);
  // The oldest finished job of any workflow for a step of this name.
  absl::StatusOr<std::optional<StoredStep>> FinishedStep(std::string_view name);
  absl::Status Borrow(JobId workflow, const std::vector<StoredStep>& steps);
  absl::Status GiveBack(JobId workflow, JobId job);
  // A job is marked so when a coordinator daemon saves it as finished or failed, unless a workflow
  // made it.
  absl::StatusOr<std::vector<JobId>> UnannouncedJobIds();
  absl::Status SetUnannounced(JobId job, bool is_unannounced);
  // Those that a coordinator daemon was running, but for the jobs of workflows.
  absl::StatusOr<std::vector<JobId>> UnfinishedJobIds();
  absl::StatusOr<std::vector<Opening>> Book(JobId job);

  // The job is gone at once, with any that it made and that no other workflow has borrowed. Purge
  // then frees what it and other deleted jobs took, a little at a time so that other writers are
  // not kept waiting. Neither may be called within a transaction.
  absl::Status DeleteJob(JobId job);
  absl::Status Purge();

  // Does nothing for a remark that the job has.
  absl::Status AddRemark(JobId job, const v1::Remark& remark);
  absl::StatusOr<std::vector<v1::Remark>> Remarks(JobId job);

  absl::Status SaveTotals(JobId job, const SavedTotals& totals);
  // Nothing if there are none, or they are damaged.
  absl::StatusOr<std::optional<SavedTotals>> Totals(JobId job);

  // For the connection that adds attempts. Each goes to a place of its own in the index of repeats,
  // so it keeps more pages in memory.
  absl::Status PrepareForResults();
  // An attempt is stored once, but its unit's result takes the place of a revoked one with the same
  // number, which anyone could have sent. Fails for a unit's second result.
  absl::Status AddAttempt(const Attempt& attempt);

  // The numbers of the units from `first` on that have a result.
  absl::StatusOr<std::vector<uint64_t>> UnitsWithResults(JobId job, uint64_t first);

  // The units whose result is this worker's.
  absl::StatusOr<std::vector<uint64_t>> UnitsOfWorker(JobId job, std::string_view worker);
  // Leaves those units without a result, and the job without totals. Counts them in the job's
  // incidents, which the caller must then write.
  absl::Status Discard(StoredJob& job, const std::string& worker);

  // Visits attempts in order from `first` on, until `visit` returns false. Here `counted` means
  // only that the attempt is its unit's result.
  absl::Status VisitAttempts(JobId job, uint64_t first,
                             const std::function<bool(v1::StoredUnit&)>& visit);

  // Games' numbers, rising. The job must have a result for each number in the query's range. The
  // time that it takes grows with the kinds of games, and not with their number.
  absl::StatusOr<std::vector<uint64_t>> FindGames(JobId job, const GameQuery& query);

  // Visits the unit's result, if it has one.
  absl::Status VisitResult(JobId job, uint64_t unit,
                           const std::function<void(const v1::StoredUnit&)>& visit);

  // The causes, by the workers' names.
  absl::StatusOr<std::map<std::string, std::string>> Quarantined();
  absl::Status Quarantine(std::string_view worker, std::string_view cause);
  absl::Status Release(std::string_view worker);

 private:
  // In game_index.cc.
  absl::Status IndexGames(const Attempt& attempt);
  absl::Status UnindexGames(JobId job, uint64_t unit);
  // The next in the index's order, if any.
  absl::StatusOr<std::optional<GameFacets>> FacetsAfter(JobId job, const GameFacets& kind);

  absl::StatusOr<std::vector<uint64_t>> Numbers(const char* sql,
                                                std::initializer_list<Database::Value> values = {});

  Database database_;
};

}  // namespace leitai
