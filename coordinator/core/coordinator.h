#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "base/system/file_lock.h"
#include "base/time.h"
#include "coordinator/core/branch_watcher.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/core/event_loop.h"
#include "coordinator/core/finish_notifier.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/job_manager.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/roster.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/keyring.h"
#include "coordinator/store/store.h"
#include "engine/game/game.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

// All that the services offer, without the network. One thread owns the jobs that run here; other
// jobs are read from the store on the caller's thread. Thread-safe.
class Coordinator {
 public:
  // `address` is where other processes on this data folder reach this one. `token_folder` is as
  // Keyring takes it.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Open(
      const std::filesystem::path& folder, const std::string& address, FleetOptions options,
      const std::filesystem::path& token_folder = {});
  ~Coordinator();

  const DataFolder& folder() const { return folder_; }
  Keyring& keyring() { return *keyring_; }
  JobManager& jobs() { return jobs_; }

  // Those below `before` that match, oldest first.
  absl::StatusOr<std::vector<JobId>> FindJobs(const v1::JobFilter& filter = {},
                                              JobId before = UINT64_MAX);

  absl::StatusOr<v1::GetRatingsResponse> Ratings(const v1::GetRatingsRequest& request) const;
  // Id 0 is the newest job. Its programs' variables have no values.
  absl::StatusOr<v1::Job> Describe(JobId id, Detail detail);
  // The same with their values, which may be secrets.
  absl::StatusOr<v1::Job> DescribeWhole(JobId id, Detail detail);

  // For a list, in which one job that is damaged is shown as failed. Nothing if it has gone. One
  // connection serves the whole list, since making it costs more than reading a job.
  absl::StatusOr<std::optional<v1::Job>> Summarize(Store& store, JobId id, Detail detail);

  // Hands a job's units to `send` in batches, until that fails. Fails with Aborted if the job is
  // deleted or loses games meanwhile.
  absl::Status Export(const v1::ExportUnitsRequest& request,
                      const std::function<absl::Status(const v1::ExportUnitsResponse&)>& send);

  // The openings of its book, in the order in which they were sent.
  absl::StatusOr<std::vector<Opening>> Book(JobId id) const;

  // Visits the counted games that the query finds, in order: each is its unit's game `index`.
  absl::Status VisitGames(const v1::Job& job, GameQuery query,
                          const std::function<void(const v1::StoredUnit&, int index)>& visit) const;

  // Nothing if the unit has no result yet.
  absl::StatusOr<std::optional<v1::UnitResult>> ResultOf(JobId id, uint64_t unit) const;

  // The number of jobs that have stopped here, and a wait for it to pass `seen`.
  uint64_t stops();
  void AwaitStop(uint64_t seen, Duration patience);

  // By name.
  std::vector<v1::Worker> Workers();
  absl::Status PutInQuarantine(const std::string& worker);
  absl::Status Release(const std::string& worker);
  FleetFigures Figures();

  // Whether the job with this key is running here, and has a task that makes a file.
  bool TakesOutput(JobKey key);

  // A worker's stream. None of these blocks.
  WorkerId Connect(std::shared_ptr<WorkerLink> link);
  void Receive(WorkerId id, std::string serialized_request);
  void Disconnect(WorkerId id);

 private:
  Coordinator(DataFolder folder, Store store, const std::string& address,
              const FleetOptions& options);

  // As DescribeWhole. It connects if it must, when `store` is null.
  absl::StatusOr<v1::Job> DescribeFrom(Store* store, JobId id, Detail detail);

  void NoteStop();
  // Advances the workflows whenever a job has stopped, and now and then besides.
  void RunWorkflows(const std::stop_token& stop);

  const DataFolder folder_;
  // Held by a coordinator daemon.
  std::optional<FileLock> daemon_lock_;
  std::unique_ptr<Keyring> keyring_;
  std::atomic<WorkerId> last_worker_ = 0;

  Mutex stops_mutex_;
  std::condition_variable stopped_;
  uint64_t stops_ ABSL_GUARDED_BY(stops_mutex_) = 0;

  // Only for the loop's thread.
  Store store_;
  Dispatcher dispatcher_;

  EventLoop loop_;
  EndedJobCache ended_jobs_;
  JobManager jobs_;
  std::jthread workflow_thread_;
  std::optional<BranchWatcher> branch_watcher_;
  // Only a coordinator daemon has one.
  std::optional<FinishNotifier> finish_notifier_;
};

}  // namespace leitai
