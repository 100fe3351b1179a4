#include "job/kinds/speed/plan.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "base/encoding.h"
#include "base/random.h"
#include "base/status.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "job/kinds/speed/tally.h"
#include "job/options/flag.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

class SpeedJob final : public Job {
 public:
  SpeedJob(std::shared_ptr<const JobSetup> setup, std::vector<Opening> book)
      : setup_(std::move(setup)), book_(std::move(book)) {}

  uint64_t planned_units() const override { return speed().max_samples(); }

  // It looks at the intervals' width and never at the ratios, since stopping on those would bias
  // them.
  bool Finished(uint64_t counted) const override {
    if (counted >= planned_units()) return true;
    if (counted < FewestSamples() || counted % PassLength() != 0) return false;
    return SecondsFor(counted + PassLength(), counted) >= MaxSeconds() ||
           IsPrecise(tally_.Report());
  }

  // The one thing that depends on earlier results: a depth that was cut off is not tried again.
  v1::Task Plan(uint64_t unit) const override {
    v1::Task task;
    v1::SampleTask& sample = *task.mutable_sample();
    *sample.mutable_position() = ToWire(book_[unit % book_.size()]);
    *sample.mutable_depths() = speed().depths();
    *sample.mutable_cutoff() = speed().cutoff();
    sample.set_seed(DeriveSeed(setup_->spec.seed(), unit));
    for (int engine = 0; engine < setup_->spec.engines_size(); ++engine) {
      sample.add_depth_counts(tally_.DepthsWorthTrying(engine));
    }
    return task;
  }

  std::string UnitText(uint64_t unit) const override { return fmt::format("sample {}", unit); }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    constexpr size_t kMaxModelLength = 200;
    const v1::SpeedSample& sample = result.sample();
    if (sample.cpu().empty() || sample.cpu() != Printable(sample.cpu(), kMaxModelLength) ||
        !result.games().empty() || result.nanos() < 0) {
      return BadInput("it is not a speed sample");
    }
    // Each engine's depths come in order, and end at one that is cut off.
    std::vector<int> next(setup_->engines.size());
    for (const v1::Measurement& measurement : sample.measurements()) {
      if (measurement.engine() >= next.size() ||
          next[measurement.engine()] >= speed().depths_size() ||
          measurement.depth() != speed().depths(next[measurement.engine()]++) ||
          measurement.nodes() < 0 || (!measurement.cut_off() && measurement.nanos() <= 0)) {
        return BadInput("its measurements are out of order or out of bounds");
      }
      if (measurement.cut_off()) next[measurement.engine()] = speed().depths_size();
    }
    return unit;
  }

  absl::Status Count(uint64_t /*unit*/, const v1::UnitResult& result, bool /*repeat*/) override {
    tally_.Count(result);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a speed job has no games to add; run it again with a smaller --precision");
  }

  std::string SaveTotals() const override { return tally_.Save(); }
  bool RestoreTotals(const std::string& bytes) override { return tally_.Restore(bytes); }

  void DescribeProgress(v1::Job& job) const override {
    if (!Finished(job.units())) return WarnOfTimeNeeded(job);
    const v1::SpeedReport report = tally_.Report();
    if (speed().has_max_slowdown()) job.set_verdict(VerdictOf(report));
    if (setup_->engines.size() > 1 && !IsPrecise(report)) {
      AddRemark(Warning("imprecise",
                        "a cap was reached before every ratio was known to ±{precision}; raise "
                        "--max-time or --max-samples",
                        {{"precision", ExactPercent(speed().precision())}}),
                job);
    }
  }

  void DescribeResults(v1::Job& job) const override { *job.mutable_speed() = tally_.Report(); }

 private:
  const v1::Speed& speed() const { return setup_->spec.speed(); }
  double MaxSeconds() const { return Seconds(FromWire(speed().max_time())); }

  // After whole passes each position has equal weight. A large book is shuffled, and needs none.
  uint64_t PassLength() const {
    constexpr uint64_t kMaxPassPositions = 100;
    const uint64_t positions = setup_->spec.openings().book().size();
    return positions <= kMaxPassPositions ? std::max<uint64_t>(positions, 1) : 1;
  }

  uint64_t FewestSamples() const {
    return std::min(planned_units(),
                    (kMinSamples + PassLength() - 1) / PassLength() * PassLength());
  }

  // At the pace of those that are counted.
  double SecondsFor(uint64_t samples, uint64_t counted) const {
    return tally_.seconds() / counted * samples;
  }

  void WarnOfTimeNeeded(v1::Job& job) const {
    if (job.state() != v1::JOB_STATE_RUNNING || job.units() == 0 ||
        job.units() >= FewestSamples() || MaxSeconds() == 0)
      return;
    const double needed = SecondsFor(FewestSamples(), job.units());
    if (needed <= MaxSeconds()) return;
    AddRemark(Warning(kNeedsMoreTime,
                      "this will take about {time}, which is more than --max-time, since an "
                      "interval needs {n} samples; a lower depth is quicker",
                      {{"time", DurationText(FromSeconds(std::ceil(needed)))},
                       {"n", std::to_string(FewestSamples())}}),
              job);
  }

  bool IsPrecise(const v1::SpeedReport& report) const {
    return std::ranges::all_of(report.engines(), [&](const v1::EngineSpeed& row) {
      return row.samples() >= kMinSamples && row.ratio_error() <= speed().precision() * row.ratio();
    });
  }

  // A processor that has seen too few samples has no say.
  static v1::Verdict VerdictOf(const v1::SpeedReport& report) {
    const auto any = [&](v1::Verdict verdict) {
      return std::ranges::any_of(report.engines(), [&](const v1::EngineSpeed& row) {
        return row.samples() >= kMinSamples && row.verdict() == verdict;
      });
    };
    if (any(v1::VERDICT_FAILED)) return v1::VERDICT_FAILED;
    return any(v1::VERDICT_PASSED) && !any(v1::VERDICT_INCONCLUSIVE) ? v1::VERDICT_PASSED
                                                                     : v1::VERDICT_INCONCLUSIVE;
  }

  std::shared_ptr<const JobSetup> setup_;
  std::vector<Opening> book_;
  SpeedTally tally_{setup_->spec};
};

absl::Status CheckDepths(const JobSetup& setup) {
  const auto& depths = setup.spec.speed().depths();
  const uint32_t deepest =
      std::ranges::all_of(setup.engines, &EngineSetup::is_program) ? kMaxProgramDepth : kMaxDepth;
  if (depths.empty() || depths[0] < 1 || *depths.rbegin() > deepest ||
      std::ranges::adjacent_find(depths, std::greater_equal()) != depths.end()) {
    return BadInput("the depths must rise, from 1 to at most {}", deepest);
  }
  for (const EngineSetup& engine : setup.engines) {
    if (engine.limits.any())
      return BadInput("{} has a limit of its own, but --depths is the only one here",
                      engine.spec.name());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeSpeed(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> book) {
  const v1::Speed& speed = setup->spec.speed();
  if (setup->engines.empty()) return BadInput("a speed job needs an engine");
  RETURN_IF_ERROR(CheckDepths(*setup));
  if (!setup->spec.openings().has_book()) return BadInput("a speed job needs a book of positions");
  if (FromWire(speed.cutoff()) < 1ms || FromWire(speed.cutoff()) < FromWire(speed.budget())) {
    return BadInput("the cutoff must be at least 1 ms, and at least the budget");
  }
  if (speed.max_samples() < 1 || speed.max_samples() > kMaxSamples)
    return BadInput("take from 1 to {} samples", kMaxSamples);
  if (!(speed.precision() > 0 && speed.precision() <= 1 && speed.max_slowdown() >= 0 &&
        speed.max_slowdown() <= 100)) {
    return BadInput(
        "the precision must be above 0 and at most 100%, and the slowdown from 0 to 10000%");
  }
  if (speed.has_max_slowdown() &&
      (setup->engines.size() < 2 || speed.max_samples() < kMinSamples)) {
    return BadInput(
        "--max-slowdown needs {} samples or more, and engines to compare with the first",
        kMinSamples);
  }
  return std::make_unique<SpeedJob>(std::move(setup), std::move(book));
}

}  // namespace leitai
