// A workflow as the store has it. All that it has decided follows from its stored jobs, so nothing
// else is kept, and it goes on from any crash.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "coordinator/core/ended_job_cache.h"
#include "coordinator/core/ledger.h"
#include "coordinator/store/store.h"
#include "job/spec/workflow.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

struct WorkflowState {
  // For the workflow's own functions.
  EndedJobs Ended() const;

  // Whether every job that it wants has finished, or failed and is excused.
  bool HasEndedAll() const;
  bool IsOver() const { return HasEndedAll() && decision.awaited.empty(); }

  // Those of the jobs that it wants which have been made, in its order.
  std::vector<const v1::Job*> WantedJobs() const;
  // The same without those that are excused.
  std::vector<const v1::Job*> NeededJobs() const;

  // It refers to the ledger's workflow.
  Workflow::Decision decision;
  // All that it has made or borrowed, by their steps.
  std::map<std::string, std::shared_ptr<const v1::Job>> jobs;
};

// Gives a job with its report.
using JobDescriber = std::function<absl::StatusOr<v1::Job>(JobId)>;

// Without `describe`, the jobs that have not ended are as they were last saved.
absl::StatusOr<WorkflowState> ReadWorkflow(Store& store, EndedJobCache& cache,
                                           const Ledger& workflow,
                                           const JobDescriber& describe = {});

// The workflow with its own jobs, their games and remarks, and its verdict.
v1::Job DescribeWorkflow(const Ledger& ledger, const WorkflowState& state, Detail detail);

// What the owner of a workflow must now see to.
struct WorkflowOrders {
  // Running, or else the state in which it has stopped.
  v1::JobState state = v1::JOB_STATE_RUNNING;
  // While it runs, the jobs that must be running. Once it has stopped, those that must stop too.
  std::vector<JobId> jobs;
  // It runs, and only waits for more to do.
  bool is_idle = false;
};

// As StoreInput.
using InputMaker = std::function<absl::Status(v1::JobSpec&)>;

// Stores the jobs that a running workflow now wants, or else its end. When one of its jobs is
// paused, is cancelled, or fails and is not excused, so is the workflow. The caller must own it.
absl::StatusOr<WorkflowOrders> AdvanceWorkflow(Store& store, EndedJobCache& cache, JobId id,
                                               const InputMaker& store_input = {});

}  // namespace leitai
