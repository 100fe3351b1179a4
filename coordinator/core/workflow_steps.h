// A workflow as the store has it. All that it has decided follows from its stored jobs, so nothing
// else is kept, and it goes on from any crash.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "coordinator/core/ledger.h"
#include "coordinator/store/store.h"
#include "job/spec/workflow.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

struct WorkflowState {
  // Whether every job that it wants has finished.
  bool IsOver() const;
  // Those of the jobs that it wants which have been made, in its order.
  std::vector<v1::Job> WantedJobs() const;

  Workflow::Decision decision;
  // All that it has made, by their steps.
  std::map<std::string, v1::Job> jobs;
};

// Gives a job with its report.
using JobDescriber = std::function<absl::StatusOr<v1::Job>(JobId)>;

// Without `describe`, its jobs are as they were last saved.
absl::StatusOr<WorkflowState> ReadWorkflow(Store& store, const Ledger& workflow,
                                           const JobDescriber& describe = {});

// Adds its jobs, with their games, remarks and verdict, to the description of a workflow.
void DescribeWorkflow(const WorkflowState& state, v1::Job& workflow);

// What the owner of a workflow must now see to.
struct WorkflowOrders {
  // Running, or else the state in which it has stopped.
  v1::JobState state = v1::JOB_STATE_RUNNING;
  // While it runs, the jobs that must be running. Once it has stopped, those that must stop too.
  std::vector<JobId> jobs;
};

// Stores the jobs that a running workflow now wants, or else its end. When one of its jobs is
// paused, cancelled or fails, so is the workflow. The caller must own it.
absl::StatusOr<WorkflowOrders> AdvanceWorkflow(Store& store, JobId id);

}  // namespace leitai
