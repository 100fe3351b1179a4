#include "coordinator/core/workflow_steps.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/system/sha256.h"
#include "job/submission.h"

namespace leitai {
namespace {

bool HasEnded(v1::JobState state) {
  return state == v1::JOB_STATE_FINISHED || state == v1::JOB_STATE_FAILED;
}

bool HasStoppedShort(const v1::Job* job) {
  return job->state() == v1::JOB_STATE_PAUSED || job->state() == v1::JOB_STATE_CANCELLED ||
         job->state() == v1::JOB_STATE_FAILED;
}

std::string ErrorOf(const v1::Job& step) {
  return step.error().empty() ? "" : fmt::format("job {}: {}", step.id(), step.error());
}

absl::StatusOr<JobId> AddStep(Store& store, const StoredJob& workflow, const Workflow::Step& step,
                              const InputMaker& store_input) {
  ASSIGN_OR_RETURN(std::vector<Opening> book, store.Book(workflow.id));
  ASSIGN_OR_RETURN(Submission submission, step.make(std::move(book)));
  const v1::Placement own = submission.spec.placement();
  CopyLabels(workflow.spec, submission.spec);
  if (!own.labels().empty()) *submission.spec.mutable_placement()->mutable_labels() = own.labels();
  submission.spec.clear_note();
  RETURN_IF_ERROR(CompleteSubmission(submission));
  if (store_input) RETURN_IF_ERROR(store_input(submission.spec));
  StoredJob job{.key = SecretNumber(),
                .daemon_owner = workflow.daemon_owner,
                .spec = std::move(submission.spec),
                .parent = workflow.id,
                .step = step.name};
  RETURN_IF_ERROR(store.Transact([&] { return store.AddJob(job, submission.book); }));
  return job.id;
}

// Makes the jobs that are missing, and gives all that must run.
absl::StatusOr<std::vector<JobId>> JobsToRun(Store& store, const StoredJob& workflow,
                                             const WorkflowState& state,
                                             const InputMaker& store_input) {
  std::vector<JobId> ids;
  for (const Workflow::Step& step : state.decision.steps) {
    const auto made = state.jobs.find(step.name);
    if (made == state.jobs.end()) {
      ASSIGN_OR_RETURN(ids.emplace_back(), AddStep(store, workflow, step, store_input));
    } else if (made->second->state() == v1::JOB_STATE_RUNNING &&
               made->second->parent() == workflow.id) {
      ids.push_back(made->second->id());
    }
  }
  return ids;
}

// Decides again, and takes another workflow's finished job for each step that has none.
absl::Status Borrow(Store& store, EndedJobCache& cache, const Ledger& workflow,
                    WorkflowState& state) {
  std::vector<StoredStep> borrowed;
  absl::Status status;
  const auto take = [&](const std::string& name) -> absl::Status {
    ASSIGN_OR_RETURN(const std::optional<StoredStep> twin, store.FinishedStep(name));
    if (!twin) return absl::OkStatus();
    ASSIGN_OR_RETURN(auto job, cache.Get(store, *twin));
    state.jobs.emplace(name, std::move(job));
    borrowed.push_back(*twin);
    return absl::OkStatus();
  };
  state.decision =
      workflow.job().AsWorkflow()->Decide([&, ended = state.Ended()](const std::string& name) {
        if (!state.jobs.contains(name)) status.Update(take(name));
        return ended(name);
      });
  return status.ok() && !borrowed.empty() ? store.Borrow(workflow.stored().id, borrowed) : status;
}

void AddOwnJob(const v1::Job& job, v1::Job& workflow) {
  v1::Job& listed = *workflow.add_jobs() = job;
  for (v1::Engine& engine : *listed.mutable_spec()->mutable_engines()) {
    engine.clear_profile();
    if (engine.has_builtin()) engine.clear_settings();
  }
  listed.clear_remarks();
  listed.clear_notes();
  workflow.set_games(workflow.games() + job.games());
  workflow.set_planned_games(workflow.planned_games() +
                             (HasEnded(job.state()) ? job.games() : job.planned_games()));
  if (!job.waiting().empty()) workflow.set_waiting(job.waiting());
}

}  // namespace

EndedJobs WorkflowState::Ended() const {
  return [this](const std::string& step) {
    const auto found = jobs.find(step);
    return found != jobs.end() && HasEnded(found->second->state()) ? found->second.get() : nullptr;
  };
}

bool WorkflowState::HasEndedAll() const {
  return std::ranges::all_of(decision.steps, [ended = Ended()](const Workflow::Step& step) {
    return step.is_excused || HasFinished(ended(step.name));
  });
}

std::vector<const v1::Job*> WorkflowState::WantedJobs() const {
  std::vector<const v1::Job*> wanted;
  for (const Workflow::Step& step : decision.steps) {
    if (const auto made = jobs.find(step.name); made != jobs.end())
      wanted.push_back(made->second.get());
  }
  return wanted;
}

std::vector<const v1::Job*> WorkflowState::NeededJobs() const {
  std::vector<const v1::Job*> needed;
  for (const Workflow::Step& step : decision.steps) {
    if (const auto made = jobs.find(step.name); made != jobs.end() && !step.is_excused)
      needed.push_back(made->second.get());
  }
  return needed;
}

absl::StatusOr<WorkflowState> ReadWorkflow(Store& store, EndedJobCache& cache,
                                           const Ledger& workflow, const JobDescriber& describe) {
  WorkflowState state;
  ASSIGN_OR_RETURN(const std::vector<StoredStep> steps, store.Steps(workflow.stored().id));
  for (const StoredStep& step : steps) {
    if (HasEnded(step.state)) {
      ASSIGN_OR_RETURN(state.jobs[step.name], cache.Get(store, step));
    } else if (describe) {
      ASSIGN_OR_RETURN(v1::Job job, describe(step.id));
      state.jobs[step.name] = std::make_shared<const v1::Job>(std::move(job));
    } else {
      ASSIGN_OR_RETURN(const Ledger ledger, Ledger::Load(store, step.id, Ledger::Use::kRead));
      state.jobs[step.name] = std::make_shared<const v1::Job>(ledger.Describe(Detail::kResults));
    }
  }
  state.decision = workflow.job().AsWorkflow()->Decide(state.Ended());
  return state;
}

v1::Job DescribeWorkflow(const Ledger& ledger, const WorkflowState& state, Detail detail) {
  v1::Job workflow = ledger.Describe(detail);
  ledger.job().AsWorkflow()->Describe(state.Ended(), detail == Detail::kResults, workflow);
  for (const v1::Job* job : state.WantedJobs()) {
    if (job->parent() == workflow.id()) AddOwnJob(*job, workflow);
  }
  ledger.job().AsWorkflow()->PassOnRemarks(state.NeededJobs(), workflow);
  for (const v1::Job* job : state.NeededJobs()) {
    // A job may be shown as failed although that could not be stored.
    if (workflow.state() != v1::JOB_STATE_RUNNING || job->state() != v1::JOB_STATE_FAILED) continue;
    workflow.set_state(v1::JOB_STATE_FAILED);
    workflow.set_error(ErrorOf(*job));
    workflow.mutable_incidents()->set_fault_is_in_job(job->incidents().fault_is_in_job());
  }
  for (const auto& [name, job] : state.jobs) {
    for (const auto& [worker, units] : job->incidents().discarded_units())
      (*workflow.mutable_incidents()->mutable_discarded_units())[worker] += units;
  }
  if (workflow.state() == v1::JOB_STATE_RUNNING && state.HasEndedAll())
    workflow.set_waiting(state.decision.awaited);
  if (workflow.state() != v1::JOB_STATE_FINISHED) return workflow;
  // Games of its jobs may have been discarded since it ended.
  if (state.IsOver()) {
    workflow.set_verdict(state.decision.verdict);
  } else {
    workflow.set_state(v1::JOB_STATE_INTERRUPTED);
  }
  return workflow;
}

absl::StatusOr<WorkflowOrders> AdvanceWorkflow(Store& store, EndedJobCache& cache, JobId id,
                                               const InputMaker& store_input) {
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kRead));
  ASSIGN_OR_RETURN(WorkflowState state, ReadWorkflow(store, cache, ledger));
  if (ledger.stored().state == v1::JOB_STATE_RUNNING) {
    // A borrowed job that has lost games is its owner's to play again, so this one makes its own.
    for (const auto& [name, job] : std::map(state.jobs)) {
      if (job->parent() == id || HasFinished(job.get())) continue;
      RETURN_IF_ERROR(store.GiveBack(id, job->id()));
      state.jobs.erase(name);
    }
    if (ledger.job().AsWorkflow()->borrows_jobs())
      RETURN_IF_ERROR(Borrow(store, cache, ledger, state));
    const std::vector<const v1::Job*> needed = state.NeededJobs();
    StoredJob& workflow = ledger.Edit();
    if (const auto stopped = std::ranges::find_if(needed, HasStoppedShort);
        stopped != needed.end()) {
      workflow.state = (*stopped)->state();
      workflow.error = ErrorOf(**stopped);
      workflow.incidents.set_fault_is_in_job((*stopped)->incidents().fault_is_in_job());
    } else if (state.IsOver()) {
      workflow.state = v1::JOB_STATE_FINISHED;
    } else {
      ASSIGN_OR_RETURN(std::vector<JobId> to_run, JobsToRun(store, workflow, state, store_input));
      return WorkflowOrders{.jobs = std::move(to_run), .is_idle = state.HasEndedAll()};
    }
    RETURN_IF_ERROR(ledger.Save(store));
  }
  WorkflowOrders orders{ledger.stored().state};
  for (const auto& [name, job] : state.jobs) {
    if (job->state() == v1::JOB_STATE_RUNNING && job->parent() == id)
      orders.jobs.push_back(job->id());
  }
  return orders;
}

}  // namespace leitai
