#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "job/spec/job.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// Gives a step's job, with its report, once it has finished or failed; and until then null. The job
// lasts as long as any decision that is made from it.
using EndedJobs = std::function<const v1::Job*(const std::string& step)>;

// A job that only decides which jobs come next. It has no units of its own. Does no I/O.
class Workflow : public Job {
 public:
  // One of its jobs.
  struct Step {
    // Unique within the workflow.
    std::string name;
    // Called once, with the workflow's book in the order of play. The job needs the labels that
    // this gives it, or else the workflow's.
    std::function<absl::StatusOr<Submission>(std::vector<Opening> book)> make;
    // Its job has failed, and the workflow goes on without it. Any other failure stops it.
    bool is_excused = false;
  };

  struct Decision {
    // All that are wanted so far, the ended ones too. The workflow ends when all have ended.
    std::vector<Step> steps;
    // For a test that ends so.
    v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
    // If set, it does not end then, but waits for this.
    std::string awaited;
  };

  // A pure function of the workflow's spec and of its ended jobs.
  virtual Decision Decide(const EndedJobs& ended) const = 0;

  // Adds its own report and remarks. Without `in_full`, only what its progress needs.
  virtual void Describe(const EndedJobs& /*ended*/, bool /*in_full*/, v1::Job& /*job*/) const {}

  // Adds its jobs' warnings, each with its job's number, and each of their notes once.
  virtual void PassOnRemarks(std::span<const v1::Job* const> jobs, v1::Job& workflow) const;

  // Its steps' names say all that decides their results, so a finished job of another workflow
  // serves for the step of the same name.
  virtual bool borrows_jobs() const { return false; }

  // Unimplemented means that its newest job is the one to extend.
  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return absl::UnimplementedError("a workflow has no games of its own");
  }

  const Workflow* AsWorkflow() const final { return this; }
  uint64_t planned_units() const final { return 0; }
  v1::Task Plan(uint64_t /*unit*/) const final { return {}; }
  std::string UnitText(uint64_t /*unit*/) const final { return ""; }
  absl::StatusOr<uint64_t> Check(uint64_t /*unit*/, const v1::UnitResult& /*result*/) const final {
    return BadInput("a workflow has no units");
  }
  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool /*repeat*/) final {
    return Check(unit, result).status();
  }
  std::string SaveTotals() const final { return ""; }
  bool RestoreTotals(const std::string& /*bytes*/) final { return true; }
  void DescribeProgress(v1::Job& /*job*/) const final {}
  void DescribeResults(v1::Job& /*job*/) const final {}
};

// A warning of one of its jobs, as a workflow gives it.
v1::Remark WarningOfJob(const v1::Job& job, v1::Remark warning);

inline bool HasFinished(const v1::Job* job) {
  return job != nullptr && job->state() == v1::JOB_STATE_FINISHED;
}

}  // namespace leitai
