// The job manager's part for workflows: it starts and stops the jobs that they decide on.
#include <algorithm>
#include <map>
#include <vector>

#include "base/system/log.h"
#include "base/text.h"
#include "coordinator/core/job_manager.h"
#include "coordinator/core/rules_upgrade.h"
#include "coordinator/core/stored_job_reader.h"
#include "coordinator/core/workflow_steps.h"
#include "job/versions/commit_range.h"

namespace leitai {

bool JobManager::AdvanceWorkflows() {
  const MutexLock lock(mutex_);
  const std::map<JobId, Hold> running = workflows_;
  if (running.empty()) return false;
  absl::StatusOr<Store> store = folder_.Connect();
  if (!store.ok()) return false;
  for (const auto& [id, hold] : running) Advance(*store, id);
  return workflows_.size() < running.size();
}

std::map<JobId, v1::JobSpec> JobManager::Followers() {
  const MutexLock lock(mutex_);
  for (const auto& [id, spec] : std::map(followers_)) {
    if (!workflows_.contains(id)) followers_.erase(id);
  }
  return followers_;
}

absl::Status JobManager::AddCommits(JobId id, const v1::CommitRange& gained) {
  const MutexLock lock(mutex_);
  if (!workflows_.contains(id)) return absl::OkStatus();
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(StoredJob job, store.FindJob(id));
  job.spec.mutable_range()->MergeFrom(gained);
  RETURN_IF_ERROR(CheckCommitRange(job.spec));
  RETURN_IF_ERROR(store.UpdateJob(job));
  LogInfo({"new_commits", id}, "job {} has {}", id, Count(gained.commits_size(), "new commit"));
  followers_[id] = std::move(job.spec);
  Advance(store, id);
  return absl::OkStatus();
}

absl::Status JobManager::TakeUpWorkflow(Target& target) {
  Store& store = target.store;
  RETURN_IF_ERROR(AdoptCurrentRules(store, target.workflow));
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, target.workflow, Ledger::Use::kRead));
  ASSIGN_OR_RETURN(const WorkflowState state, ReadWorkflow(store, ended_jobs_, ledger));
  if (ledger.stored().state == v1::JOB_STATE_FINISHED && state.IsOver()) return absl::OkStatus();
  RETURN_IF_ERROR(Revive(ledger));
  // A job that it does not want just now is marked as running, and starts if it is wanted again.
  const std::vector<const v1::Job*> wanted = state.WantedJobs();
  for (const auto& [name, job] : state.jobs) {
    const bool was_stopped =
        job->state() == v1::JOB_STATE_PAUSED || job->state() == v1::JOB_STATE_CANCELLED;
    if (!was_stopped || job->parent() != target.workflow ||
        std::ranges::count(wanted, job.get()) > 0)
      continue;
    ASSIGN_OR_RETURN(StoredJob stored, store.FindJob(job->id()));
    stored.state = v1::JOB_STATE_RUNNING;
    RETURN_IF_ERROR(store.UpdateJob(stored));
  }
  // Its jobs go first, since a workflow stops when it finds one of them stopped.
  for (const v1::Job* job : state.NeededJobs()) {
    if (!HasFinished(job) && job->parent() == target.workflow && !RunsHere(job->id()))
      RETURN_IF_ERROR(TakeUp(store, job->id()));
  }
  RETURN_IF_ERROR(ledger.Save(store));
  return Launch(store, std::move(ledger), target.workflow_hold);
}

void JobManager::Advance(Store& store, JobId id) {
  const absl::Status status = CarryOutOrders(store, id);
  if (status.ok() || IsShortage(status) || status.code() == kOwnedElsewhere) return;
  LogNotResumed(id, status);
  // The next call then stops its other jobs.
  SaveState(store, id, v1::JOB_STATE_FAILED, MessageOf(status)).IgnoreError();
}

absl::Status JobManager::CarryOutOrders(Store& store, JobId id) {
  ASSIGN_OR_RETURN(const WorkflowOrders orders,
                   AdvanceWorkflow(store, ended_jobs_, id,
                                   [&](v1::JobSpec& spec) { return StoreInput(folder_, spec); }));
  if (orders.state == v1::JOB_STATE_RUNNING) {
    // One that follows a branch never finishes, so it is announced whenever it has caught up.
    if (!orders.is_idle) busy_.insert(id);
    if (orders.is_idle && busy_.erase(id) > 0 && is_daemon_)
      RETURN_IF_ERROR(store.SetUnannounced(id, true));
    for (const JobId job : orders.jobs) {
      if (!RunsHere(job)) RETURN_IF_ERROR(Continue(store, job));
    }
    return absl::OkStatus();
  }
  const bool is_final =
      orders.state == v1::JOB_STATE_FINISHED || orders.state == v1::JOB_STATE_CANCELLED;
  for (const JobId job : orders.jobs)
    RETURN_IF_ERROR(StopOne(store, job, is_final ? v1::JOB_STATE_CANCELLED : v1::JOB_STATE_PAUSED));
  workflows_.erase(id);
  busy_.erase(id);
  return absl::OkStatus();
}

}  // namespace leitai
