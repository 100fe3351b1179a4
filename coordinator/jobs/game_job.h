#pragma once

#include "coordinator/jobs/game_report.h"
#include "coordinator/jobs/job.h"

namespace leitai {

// What all jobs that play games have in common.
class GameJob : public Job {
 public:
  explicit GameJob(GamePlan plan) : plan_(std::move(plan)) {}
  GameJob(const GameJob&) = delete;
  GameJob& operator=(const GameJob&) = delete;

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
  void DescribeProgress(v1::Job& job) const override { DescribeGameProgress(plan_, tally_, job); }

 protected:
  static uint64_t PairsToAdd(const v1::ExtendJobRequest& request) {
    return (std::min(request.games(), 2 * kMostPairs) + 1) / 2;
  }

  const GamePlan& plan() const { return plan_; }
  const GameTally& tally() const { return tally_; }

 private:
  GamePlan plan_;
  GameTally tally_{plan_};
};

}  // namespace leitai
