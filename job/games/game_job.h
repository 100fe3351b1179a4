#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "base/status.h"
#include "job/games/game_plan.h"
#include "job/games/game_results.h"
#include "job/games/game_tally.h"
#include "job/spec/job.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"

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
    return (std::min(request.games(), 2 * kMaxPairs) + 1) / 2;
  }

  const GamePlan& plan() const { return plan_; }
  const GameTally& tally() const { return tally_; }

 private:
  GamePlan plan_;
  GameTally tally_{plan_};
};

}  // namespace leitai
