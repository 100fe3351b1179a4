#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "coordinator/core/dispatcher.h"
#include "coordinator/core/event_loop.h"
#include "coordinator/core/submission.h"
#include "coordinator/store/data_folder.h"

namespace leitai {

// All that the services offer, without the network. One thread owns the jobs that run here; other
// jobs are read from the store on the caller's thread. Thread-safe.
class Coordinator {
 public:
  // `address` is where other processes on this data folder reach this one.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Open(const std::filesystem::path& folder,
                                                           std::string address,
                                                           FleetOptions options);
  ~Coordinator();

  const DataFolder& folder() const { return folder_; }

  // Takes up the jobs that a standing coordinator left unfinished.
  absl::Status ResumeUnfinished();

  absl::StatusOr<JobId> Submit(Submission submission);

  // These fail with kOwnedElsewhere if another process runs the job.
  static constexpr absl::StatusCode kOwnedElsewhere = absl::StatusCode::kAlreadyExists;
  absl::Status Resume(JobId id);
  absl::Status Extend(const v1::ExtendJobRequest& request);
  absl::Status Cancel(JobId id);

  absl::StatusOr<std::vector<JobId>> JobIds() const;
  // Id 0 is the newest job.
  absl::StatusOr<v1::Job> Describe(JobId id, Detail detail);

  // Hands a job's units to `send` in batches, until that returns false.
  absl::Status Export(const v1::ExportUnitsRequest& request,
                      const std::function<bool(const v1::ExportUnitsResponse&)>& send);

  // The number of jobs that have stopped here, and a wait for it to pass `seen`.
  uint64_t stops();
  void AwaitStop(uint64_t seen, Duration patience);

  // A worker's stream. None of these blocks.
  WorkerId Connect(std::shared_ptr<WorkerLink> link);
  void Receive(WorkerId id, v1::WorkRequest request);
  void Disconnect(WorkerId id);

 private:
  Coordinator(DataFolder folder, Store store, std::string address, FleetOptions options);

  // On the loop's thread.
  absl::StatusOr<FileLock> Lock(JobId id) const;
  absl::Status TakeUp(JobId id, const v1::ExtendJobRequest* extension = nullptr);

  const DataFolder folder_;
  const std::string address_;
  const bool standing_;
  std::atomic<WorkerId> last_worker_ = 0;

  std::mutex stops_mutex_;
  std::condition_variable stopped_;
  uint64_t stops_ = 0;

  // Only for the loop's thread.
  Store store_;
  Dispatcher dispatcher_;
  EventLoop loop_;
};

}  // namespace leitai
