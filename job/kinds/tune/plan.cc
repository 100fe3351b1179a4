#include "job/kinds/tune/plan.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <utility>

#include "base/random.h"
#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/games/game_job.h"
#include "job/games/game_plan.h"
#include "job/games/game_results.h"
#include "job/kinds/tune/terms.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/stats/elo.h"
#include "job/stats/spsa.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr uint64_t kMaxPathPoints = 200;

// A whole number is rounded up if its fraction is above 1 - `lift`.
std::string SettingText(const v1::TuneParameter& parameter, double value, double lift) {
  value = std::clamp(value, parameter.min(), parameter.max());
  if (parameter.real()) return fmt::format("{:.6g}", value);
  return std::to_string(static_cast<int64_t>(std::min(std::floor(value + lift), parameter.max())));
}

class TuneJob final : public GameJob {
 public:
  explicit TuneJob(GamePlan pairs) : GameJob(std::move(pairs)) {
    Values& start = history_.emplace_back();
    for (const v1::TuneParameter& parameter : terms().parameters())
      start.push_back(parameter.start());
  }

  uint64_t planned_units() const override { return terms().pairs(); }
  std::optional<uint64_t> lookahead() const override { return terms().lag() + 1; }

  v1::Task Plan(uint64_t unit) const override {
    v1::Task task = GameJob::Plan(unit);
    const uint64_t basis = unit - std::min<uint64_t>(unit, terms().lag());
    const Values& values = history_.at(basis - (pairs_ - newest_.size()));
    for (int i = 0; i < terms().parameters_size(); ++i) {
      const v1::TuneParameter& parameter = terms().parameters(i);
      const Draw draw = DrawFor(unit, i);
      const auto set = [&](v1::Setting& setting, int side) {
        setting.set_name(parameter.name());
        setting.set_value(
            SettingText(parameter, values[i] + side * draw.sign * draw.gains.step, draw.lift));
      };
      set(*task.mutable_pair()->add_engine_settings(), 1);
      set(*task.mutable_pair()->add_opponent_settings(), -1);
    }
    return task;
  }

  // Equal moves under other parameters are news all the same, so nothing is a repeat.
  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    RETURN_IF_ERROR(GameJob::Check(unit, result).status());
    return unit;
  }

  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat) override {
    Step(HalfPoints(FromWire(result.games(0).result()), kFirst) +
         HalfPoints(FromWire(result.games(1).result()), kSecond) - 2);
    if (pairs_ % PathSpacing() == 0)
      path_.insert(path_.end(), history_.back().begin(), history_.back().end());
    return GameJob::Count(unit, result, repeat);
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a tuning job's steps shrink to fit its length; start another from its result");
  }

  std::string SaveTotals() const override {
    store::v1::TuneTally saved;
    saved.set_game_tally(GameJob::SaveTotals());
    saved.set_pairs(pairs_);
    saved.mutable_values()->Assign(history_.front().begin(), history_.front().end());
    saved.mutable_newest()->Assign(newest_.begin(), newest_.end());
    saved.mutable_path()->Assign(path_.begin(), path_.end());
    return saved.SerializeAsString();
  }

  bool RestoreTotals(const std::string& bytes) override {
    store::v1::TuneTally saved;
    if (!saved.ParseFromString(bytes) || saved.values_size() != terms().parameters_size() ||
        std::cmp_not_equal(saved.newest_size(), std::min<uint64_t>(saved.pairs(), terms().lag())) ||
        std::cmp_not_equal(saved.path_size(),
                           saved.pairs() / PathSpacing() * saved.values_size()) ||
        !GameJob::RestoreTotals(saved.game_tally())) {
      return false;
    }
    history_ = {Values(saved.values().begin(), saved.values().end())};
    newest_.clear();
    pairs_ = saved.pairs() - saved.newest_size();
    for (const int lead : saved.newest()) Step(lead);
    path_.assign(saved.path().begin(), saved.path().end());
    return true;
  }

  void DescribeProgress(v1::Job& job) const override {
    job.set_games(2 * job.units());
    job.set_planned_games(2 * planned_units());
    WarnOfForfeits(plan(), tally(), job);
    const Pentanomial counts = tally().PentanomialOf(0);
    const bool is_finished = Finished(job.units());
    if ((pairs_ >= 100 || is_finished) && counts[2] * 100 >= PairCount(counts) * 95) {
      AddRemark(Warning("no_difference",
                        "the parameters made no difference: nearly all pairs split 1-1, so they "
                        "may have no effect, or steps too small"),
                job);
    } else if (is_finished && !HasOutrunChance(counts)) {
      AddRemark(Warning("no_difference",
                        "the parameters made no difference that these games show: none moved "
                        "further than chance would move it, so the tuned engine may be no better"),
                job);
    }
    for (int i = 0; i < terms().parameters_size(); ++i) {
      const v1::TuneParameter& parameter = terms().parameters(i);
      v1::TunedParameter& tuned = *job.mutable_tune()->add_parameters();
      tuned.set_name(parameter.name());
      tuned.set_value(history_.back()[i]);
      tuned.set_setting(SettingText(parameter, tuned.value(), 0.5));
      const double margin =
          std::min(tuned.value() - parameter.min(), parameter.max() - tuned.value());
      const bool is_switch = !parameter.real() && parameter.min() == 0 && parameter.max() == 1;
      if (is_finished && !is_switch && margin < (parameter.max() - parameter.min()) / 50)
        AddRemark(
            Warning("end_of_range",
                    "{subject} ended at an end of its range, and its best value may lie beyond",
                    {{"subject", parameter.name()}}),
            job);
    }
  }

  void DescribeResults(v1::Job& job) const override {
    v1::TuneReport& report = *job.mutable_tune();
    const int count = terms().parameters_size();
    const auto add_point = [&](uint64_t pairs, const auto& value_of) {
      report.add_path_pairs(pairs);
      for (int i = 0; i < count; ++i) report.mutable_parameters(i)->add_path(value_of(i));
    };
    add_point(0, [&](int i) { return terms().parameters(i).start(); });
    for (size_t point = 0; point < path_.size() / count; ++point)
      add_point((point + 1) * PathSpacing(), [&](int i) { return path_[point * count + i]; });
    if (pairs_ % PathSpacing() != 0) add_point(pairs_, [&](int i) { return history_.back()[i]; });
  }

 private:
  using Values = std::vector<double>;

  struct Draw {
    int sign;
    // Both sides round with the same chance, so that rounding adds little to their difference.
    double lift;
    SpsaGains gains;
  };

  const v1::Tune& terms() const { return plan().setup().spec.tune(); }
  uint64_t PathSpacing() const { return (terms().pairs() + kMaxPathPoints - 1) / kMaxPathPoints; }

  Draw DrawFor(uint64_t unit, int index) const {
    Random random(
        DeriveSeed(DeriveSeed(DeriveSeed(plan().setup().spec.seed(), kTuningStream), unit), index));
    const v1::TuneParameter& parameter = terms().parameters(index);
    return {random.Below(2) == 0 ? 1 : -1,
            random.Fraction(),
            {parameter.c_end(), parameter.r_end(), unit + 1, terms().pairs()}};
  }

  // A parameter with no effect makes a random walk, whose steps are its gain times each pair's
  // lead.
  bool HasOutrunChance(const Pentanomial& counts) const {
    constexpr uint64_t kPoints = 100;
    double squared_leads = 0;
    for (int i = 0; i < 5; ++i) squared_leads += counts[i] * (i - 2.0) * (i - 2.0);
    // In variances: two deviations for one parameter, and more for the luckiest of many.
    const double limit = 4 + 2 * std::log(terms().parameters_size());
    for (int i = 0; i < terms().parameters_size(); ++i) {
      const v1::TuneParameter& parameter = terms().parameters(i);
      double variance = 0;
      for (uint64_t point = 0; point < kPoints; ++point) {
        const double move = DrawFor(pairs_ * point / kPoints, i).gains.move;
        variance += move * move * squared_leads / kPoints;
      }
      if (std::pow(history_.back()[i] - parameter.start(), 2) > limit * variance) return true;
    }
    return false;
  }

  // Takes in the next pair, in which the first engine won `lead` more games than it lost.
  void Step(int lead) {
    Values values = history_.back();
    for (int i = 0; i < terms().parameters_size(); ++i) {
      const Draw draw = DrawFor(pairs_, i);
      values[i] = std::clamp(values[i] + draw.gains.move * draw.sign * lead,
                             terms().parameters(i).min(), terms().parameters(i).max());
    }
    history_.push_back(std::move(values));
    newest_.push_back(lead);
    ++pairs_;
    if (newest_.size() <= terms().lag()) return;
    history_.pop_front();
    newest_.pop_front();
  }

  uint64_t pairs_ = 0;
  // The leads in the last `lag` pairs, and the values before each of those and after the last.
  std::deque<int> newest_;
  std::deque<Values> history_;
  std::vector<double> path_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeTune(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book) {
  RETURN_IF_ERROR(CheckTune(*setup));
  ASSIGN_OR_RETURN(GamePlan plan, GamePlan::Make(std::move(setup), std::move(book), {{0, 1}}));
  return std::make_unique<TuneJob>(std::move(plan));
}

}  // namespace leitai
