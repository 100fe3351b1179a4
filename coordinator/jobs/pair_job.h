#pragma once

#include "coordinator/jobs/job.h"
#include "coordinator/jobs/pair_report.h"

namespace leitai {

// What all jobs that play games have in common.
class PairJob : public Job {
 public:
  explicit PairJob(PairPlan plan) : plan_(std::move(plan)) {}
  PairJob(const PairJob&) = delete;
  PairJob& operator=(const PairJob&) = delete;

  v1::Task Plan(uint64_t unit) const override { return plan_.Plan(unit); }
  std::string UnitText(uint64_t unit) const override { return plan_.UnitText(unit); }
  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    return plan_.Check(unit, result);
  }
  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat) override {
    return tally_.Count(unit, result, repeat);
  }
  std::string SaveTotals() const override { return tally_.Save(); }
  bool RestoreTotals(const std::string& bytes) override { return tally_.Restore(bytes); }
  void DescribeProgress(v1::Job& job) const override { DescribePairProgress(plan_, tally_, job); }

 protected:
  const PairPlan& plan() const { return plan_; }
  const PairTally& tally() const { return tally_; }

 private:
  PairPlan plan_;
  PairTally tally_{plan_};
};

}  // namespace leitai
