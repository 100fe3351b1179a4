#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "job/spec/job.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// A job that only decides which jobs come next. It has no units of its own. Does no I/O.
class Workflow : public Job {
 public:
  // One of its jobs, which gets the workflow's book.
  struct Step {
    // Unique within the workflow. A step's spec must never change once it has been decided on.
    std::string name;
    v1::JobSpec spec;
  };

  struct Decision {
    // All that are wanted so far, the finished ones too. The workflow ends when all have finished.
    std::vector<Step> steps;
    // For a test that ends so.
    v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  };

  // A pure function of the workflow's spec and of its finished jobs, which go by their steps' names
  // and have their reports.
  virtual Decision Decide(const std::map<std::string, v1::Job>& finished) const = 0;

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
  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const final {
    return BadInput("a workflow has no games of its own; extend one of its jobs");
  }
  std::string SaveTotals() const final { return ""; }
  bool RestoreTotals(const std::string& /*bytes*/) final { return true; }
  void DescribeProgress(v1::Job& /*job*/) const final {}
  void DescribeResults(v1::Job& /*job*/) const final {}
};

}  // namespace leitai
