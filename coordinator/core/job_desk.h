#pragma once

#include <mutex>

#include "coordinator/core/dispatcher.h"
#include "coordinator/core/event_loop.h"
#include "coordinator/core/submission.h"
#include "coordinator/store/data_folder.h"

namespace leitai {

// Every change that users make to jobs. The slow parts run on the caller's thread, so that play
// goes on meanwhile. A change that fails has no effect. Thread-safe, and one change at a time.
class JobDesk {
 public:
  // A change fails with this code if another process runs the job.
  static constexpr absl::StatusCode kOwnedElsewhere = absl::StatusCode::kAlreadyExists;

  // `address` is where other processes on the folder reach this one. The dispatcher is used only
  // through its loop.
  JobDesk(const DataFolder& folder, std::string address, bool standing, Dispatcher& dispatcher,
          EventLoop& loop)
      : folder_(folder),
        address_(std::move(address)),
        standing_(standing),
        dispatcher_(dispatcher),
        loop_(loop) {}

  // Takes up the jobs that a standing coordinator left unfinished, even on a full disk. Fails, and
  // so drops no job, if one cannot be read for a reason that may pass.
  absl::Status ResumeUnfinished();

  absl::StatusOr<JobId> Submit(Submission submission);
  absl::Status Resume(JobId id);
  absl::Status Extend(const v1::ExtendJobRequest& request);
  // `state` is paused or cancelled.
  absl::Status Stop(JobId id, v1::JobState state);
  absl::Status Update(const v1::UpdateJobRequest& request);
  absl::Status Discard(JobId id, const std::string& worker);
  absl::Status Delete(JobId id);

 private:
  using Hold = std::shared_ptr<JobLock>;

  // Runs `change` alone, with a connection of its own, if there is such a job.
  absl::Status Change(JobId id,
                      const std::function<absl::Status(Store&, const StoredJob&)>& change);
  absl::StatusOr<Hold> Lock(JobId id) const;
  bool RunsHere(JobId id);
  absl::Status TakeUp(Store& store, JobId id, Hold hold,
                      const v1::ExtendJobRequest* extension = nullptr);
  // Makes a stopped job ready to run here, without saving it.
  absl::Status Revive(Ledger& ledger) const;
  absl::Status Launch(Ledger ledger, Hold hold);
  absl::Status RemoveUnusedFiles(Store& store, const v1::JobSpec& deleted) const;

  const DataFolder& folder_;
  const std::string address_;
  const bool standing_;
  Dispatcher& dispatcher_;
  EventLoop& loop_;
  std::mutex mutex_;
};

}  // namespace leitai
