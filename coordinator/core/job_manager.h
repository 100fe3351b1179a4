#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/core/ended_job_cache.h"
#include "coordinator/core/event_loop.h"
#include "coordinator/core/ledger.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/job_locks.h"
#include "coordinator/store/store.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Every change that users make to jobs, and the running of workflows. The slow parts run on the
// caller's thread, so that play goes on meanwhile. A change that fails has no effect. To pause,
// cancel or resume a job of a workflow is to do that to the workflow. Thread-safe, and one change
// at a time.
class JobManager {
 public:
  // A change fails with this code if another process runs the job.
  static constexpr absl::StatusCode kOwnedElsewhere = absl::StatusCode::kAlreadyExists;

  // `address` is where other processes on the folder reach this one. The dispatcher is used only
  // through its loop.
  JobManager(const DataFolder& folder, std::string address, bool is_daemon, Dispatcher& dispatcher,
             EventLoop& loop, EndedJobCache& ended_jobs)
      : folder_(folder),
        address_(std::move(address)),
        is_daemon_(is_daemon),
        dispatcher_(dispatcher),
        loop_(loop),
        ended_jobs_(ended_jobs) {}

  // Takes up the jobs that a coordinator daemon left unfinished, even on a full disk. Fails, and so
  // drops no job, if one cannot be read for a reason that may pass.
  absl::Status ResumeUnfinished();

  // These three give the job that then runs.
  absl::StatusOr<JobId> Submit(Submission submission);
  absl::StatusOr<JobId> Resume(JobId id);
  absl::StatusOr<JobId> Extend(const v1::ExtendJobRequest& request);
  // `state` is paused or cancelled.
  absl::Status Stop(JobId id, v1::JobState state);
  absl::Status Update(const v1::UpdateJobRequest& request);
  absl::Status Discard(JobId id, const std::string& worker);
  absl::Status Delete(JobId id);

  // Starts the jobs that the workflows here now want. Returns whether any workflow has stopped.
  bool AdvanceWorkflows();

  // The specs of the workflows here that follow a branch.
  std::map<JobId, v1::JobSpec> Followers();
  // Adds commits, whose sources are stored, to the range of one of them.
  absl::Status AddCommits(JobId id, const v1::CommitRange& gained);

  // The address of the process that runs the job or its workflow, if any does.
  absl::StatusOr<std::optional<std::string>> OwnerOf(JobId id) const;

 private:
  using Hold = std::shared_ptr<JobLock>;

  // The job that a change names, with a connection for the change.
  struct Target {
    Store store;
    StoredJob job;
    // The job itself if it is a workflow, or the workflow that made it; or else 0.
    JobId workflow = 0;
    // Keeps other processes from that workflow.
    Hold workflow_hold;
    // The jobs with units that the change is about: a workflow's, or else the job itself.
    std::vector<JobId> members;
  };

  absl::StatusOr<Target> FindTarget(JobId id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<Hold> Lock(JobId id) const;
  bool RunsHere(JobId id);

  // Plays on a job that is stored as running.
  absl::Status Continue(Store& store, JobId id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Plays on a job with units, whatever stopped it.
  absl::Status TakeUp(Store& store, JobId id, const v1::ExtendJobRequest* extension = nullptr)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status TakeUpWorkflow(Target& target) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Makes a stopped job ready to run here, without saving it.
  absl::Status Revive(Ledger& ledger) const;
  absl::Status Launch(Store& store, Ledger ledger, Hold hold) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // Each is for one job with units.
  absl::Status StopOne(Store& store, JobId id, v1::JobState state);
  absl::Status RelabelOne(Store& store, JobId id, const v1::JobSpec& labels);
  absl::Status DiscardFrom(Store& store, JobId id, const std::string& worker)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // For a workflow that runs here. What fails for a reason that may pass is left to the next call.
  void Advance(Store& store, JobId id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status CarryOutOrders(Store& store, JobId id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // For a job that runs nowhere, and that the caller has locked.
  static absl::Status SaveState(Store& store, JobId id, v1::JobState state,
                                const std::string& error = "");
  static void LogNotResumed(JobId id, const absl::Status& status);

  absl::Status RemoveUnusedFiles(Store& store, std::set<std::string> unused) const;

  const DataFolder& folder_;
  const std::string address_;
  const bool is_daemon_;
  Dispatcher& dispatcher_;
  EventLoop& loop_;
  EndedJobCache& ended_jobs_;
  Mutex mutex_;
  // Those that run here.
  std::map<JobId, Hold> workflows_ ABSL_GUARDED_BY(mutex_);
  // Those of them that follow a branch, and those that have had work since they were last idle.
  std::map<JobId, v1::JobSpec> followers_ ABSL_GUARDED_BY(mutex_);
  std::set<JobId> busy_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leitai
