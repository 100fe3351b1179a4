#include "coordinator/core/workflow_steps.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/system/sha256.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/stored_job_reader.h"
#include "coordinator/store/store.h"
#include "job/games/job_book.h"
#include "job/spec/remark.h"
#include "job/spec/submission.h"
#include "job/spec/workflow.h"
#include "job/submission.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

bool HasStoppedShort(const v1::Job& job) {
  return job.state() == v1::JOB_STATE_PAUSED || job.state() == v1::JOB_STATE_CANCELLED ||
         job.state() == v1::JOB_STATE_FAILED;
}

std::string ErrorOf(const v1::Job& step) {
  return step.error().empty() ? "" : fmt::format("job {}: {}", step.id(), step.error());
}

absl::StatusOr<JobId> AddStep(Store& store, const StoredJob& workflow, const Workflow::Step& step) {
  Submission submission{step.spec};
  ASSIGN_OR_RETURN(submission.book, store.Book(workflow.id));
  RestoreBookOrder(workflow.spec, submission.book);
  RETURN_IF_ERROR(CompleteSubmission(submission));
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
                                             const WorkflowState& state) {
  std::vector<JobId> ids;
  for (const Workflow::Step& step : state.decision.steps) {
    const auto made = state.jobs.find(step.name);
    if (made == state.jobs.end()) {
      ASSIGN_OR_RETURN(ids.emplace_back(), AddStep(store, workflow, step));
    } else if (made->second.state() == v1::JOB_STATE_RUNNING) {
      ids.push_back(made->second.id());
    }
  }
  return ids;
}

}  // namespace

bool WorkflowState::IsOver() const {
  return std::ranges::all_of(decision.steps, [&](const Workflow::Step& step) {
    return jobs.contains(step.name) && jobs.at(step.name).state() == v1::JOB_STATE_FINISHED;
  });
}

std::vector<v1::Job> WorkflowState::WantedJobs() const {
  std::vector<v1::Job> wanted;
  for (const Workflow::Step& step : decision.steps) {
    if (jobs.contains(step.name)) wanted.push_back(jobs.at(step.name));
  }
  return wanted;
}

absl::StatusOr<WorkflowState> ReadWorkflow(Store& store, const Ledger& workflow,
                                           const JobDescriber& describe) {
  WorkflowState state;
  std::map<std::string, v1::Job> finished;
  ASSIGN_OR_RETURN(const auto steps, store.Steps(workflow.stored().id));
  for (const auto& [name, id] : steps) {
    v1::Job& job = state.jobs[name];
    ASSIGN_OR_RETURN(job, describe ? describe(id) : StoredJobReader(store).Get(id));
    if (job.state() == v1::JOB_STATE_FINISHED) finished[name] = job;
  }
  state.decision = workflow.job().AsWorkflow()->Decide(finished);
  return state;
}

void DescribeWorkflow(const WorkflowState& state, v1::Job& workflow) {
  std::set<std::string> notes;
  for (const v1::Job& job : state.WantedJobs()) {
    *workflow.add_jobs() = job;
    workflow.set_games(workflow.games() + job.games());
    workflow.set_planned_games(workflow.planned_games() + (job.state() == v1::JOB_STATE_FINISHED
                                                               ? job.games()
                                                               : job.planned_games()));
    if (!job.waiting().empty()) workflow.set_waiting(job.waiting());
    for (v1::Remark remark : job.remarks()) {
      if (remark.is_warning()) {
        remark.set_pattern("job {job}: " + remark.pattern());
        (*remark.mutable_values())["job"] = std::to_string(job.id());
      }
      if (remark.is_warning() || notes.insert(RemarkText(remark)).second)
        AddRemark(std::move(remark), workflow);
    }
    // A job may be shown as failed although that could not be stored.
    if (workflow.state() == v1::JOB_STATE_RUNNING && job.state() == v1::JOB_STATE_FAILED) {
      workflow.set_state(v1::JOB_STATE_FAILED);
      workflow.set_error(ErrorOf(job));
      workflow.mutable_incidents()->set_fault_is_in_job(job.incidents().fault_is_in_job());
    }
  }
  for (const auto& [name, job] : state.jobs) {
    for (const auto& [worker, units] : job.incidents().discarded_units())
      (*workflow.mutable_incidents()->mutable_discarded_units())[worker] += units;
  }
  if (workflow.state() != v1::JOB_STATE_FINISHED) return;
  // Games of its jobs may have been discarded since it ended.
  if (state.IsOver()) {
    workflow.set_verdict(state.decision.verdict);
  } else {
    workflow.set_state(v1::JOB_STATE_INTERRUPTED);
  }
}

absl::StatusOr<WorkflowOrders> AdvanceWorkflow(Store& store, JobId id) {
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kRead));
  ASSIGN_OR_RETURN(const WorkflowState state, ReadWorkflow(store, ledger));
  if (ledger.stored().state == v1::JOB_STATE_RUNNING) {
    const std::vector<v1::Job> wanted = state.WantedJobs();
    StoredJob& workflow = ledger.Edit();
    if (const auto stopped = std::ranges::find_if(wanted, HasStoppedShort);
        stopped != wanted.end()) {
      workflow.state = stopped->state();
      workflow.error = ErrorOf(*stopped);
      workflow.incidents.set_fault_is_in_job(stopped->incidents().fault_is_in_job());
    } else if (state.IsOver()) {
      workflow.state = v1::JOB_STATE_FINISHED;
    } else {
      ASSIGN_OR_RETURN(std::vector<JobId> to_run, JobsToRun(store, workflow, state));
      return WorkflowOrders{.jobs = std::move(to_run)};
    }
    RETURN_IF_ERROR(ledger.Save(store));
  }
  WorkflowOrders orders{ledger.stored().state};
  for (const auto& [name, job] : state.jobs) {
    if (job.state() == v1::JOB_STATE_RUNNING) orders.jobs.push_back(job.id());
  }
  return orders;
}

}  // namespace leitai
