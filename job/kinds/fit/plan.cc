#include "job/kinds/fit/plan.h"

#include <memory>

#include "base/files.h"
#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"
#include "job/spec/fit_options.h"
#include "job/spec/job.h"
#include "job/spec/job_reader.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/spec/training_games.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

class FitJob final : public Job {
 public:
  explicit FitJob(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  uint64_t planned_units() const override { return 1; }

  absl::Status Failure() const override {
    if (!result_.failure().empty()) return Broken("{}", result_.failure());
    if (result_.report().weights().empty())
      return Broken("the games give no reason to change any weight");
    return absl::OkStatus();
  }

  v1::Task Plan(uint64_t /*unit*/) const override {
    v1::Task task;
    v1::FitTask& fit = *task.mutable_fit();
    fit.set_games_sha256(setup_->spec.inputs(0));
    *fit.mutable_options() = setup_->spec.fit().options();
    fit.set_seed(setup_->spec.seed());
    return task;
  }

  std::string UnitText(uint64_t /*unit*/) const override { return "the fit"; }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    if (!result.has_fit() || !result.games().empty()) return BadInput("it is not a fit");
    const EngineSetup& engine = setup_->engines.front();
    SettingTexts weights;
    for (const auto& [name, value] : result.fit().report().weights())
      weights[name] = std::to_string(value);
    RETURN_IF_ERROR(Settings::Resolve(engine.type->settings, weights, engine.type->name).status());
    return unit;
  }

  absl::Status Count(uint64_t /*unit*/, const v1::UnitResult& result, bool /*repeat*/) override {
    result_ = result.fit();
    return absl::OkStatus();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput(
        "a fit has no games of its own; extend the job that it learns from, and fit again");
  }

  std::string SaveTotals() const override { return result_.SerializeAsString(); }

  bool RestoreTotals(const std::string& bytes) override {
    v1::FitResult saved;
    if (!saved.ParseFromString(bytes)) return false;
    result_ = std::move(saved);
    return true;
  }

  void DescribeProgress(v1::Job& job) const override {
    if (!result_.has_report()) return;
    const v1::FitReport& report = *job.mutable_fit() = result_.report();
    if (report.is_cut_short()) {
      AddRemark(
          Warning("fit_cut_short", "only the first {n} positions were used; see --max-positions",
                  {{"n", std::to_string(setup_->spec.fit().options().max_positions())}}),
          job);
    }
    if (!report.has_held_out()) {
      AddRemark(
          Warning("fit_unchecked",
                  "no game was held out, so nothing shows that the fit holds for other games"),
          job);
    } else if (report.held_out().loss_after() >= report.held_out().loss_before()) {
      AddRemark(
          Warning("fit_no_better",
                  "the fit is no better on the games that were held out; it needs more games"),
          job);
    }
  }

  void DescribeResults(v1::Job& /*job*/) const override {}

 private:
  std::shared_ptr<const JobSetup> setup_;
  v1::FitResult result_;
};

}  // namespace

absl::Status CheckFit(const JobSetup& setup, Submission& /*submission*/) {
  RETURN_IF_ERROR(MakeFit(std::make_shared<const JobSetup>(setup), {}).status());
  const EngineSetup& engine = setup.engines.front();
  return fit::Fitter::Create(*engine.type, *engine.settings,
                             FitOptionsOf(setup.spec.fit().options(), 0))
      .status();
}

absl::Status WriteGamesToFit(const v1::JobSpec& spec, JobReader& jobs, const ChunkSink& sink) {
  // Only quiet positions are learnt from, and which are quiet is not known until the fit.
  constexpr uint64_t kPliesForAPosition = 20;
  return WriteTrainingGames(spec, spec.fit().jobs(),
                            kPliesForAPosition * spec.fit().options().max_positions(), jobs, sink);
}

absl::StatusOr<std::unique_ptr<Job>> MakeFit(std::shared_ptr<const JobSetup> setup,
                                             std::vector<Opening> /*book*/) {
  const v1::Fit& fit = setup->spec.fit();
  if (setup->engines.size() != 1 || fit.jobs().empty())
    return BadInput("a fit takes one engine, and jobs to learn from");
  if (setup->engines.front().is_program()) {
    return BadInput(
        "{} is a program; name a built-in engine to fit with --engine, or use `leitai tune`",
        setup->spec.engines(0).name());
  }
  if (fit.options().max_positions() < 1 || fit.options().max_positions() > 1'000'000'000)
    return BadInput("a fit takes from 1 to a billion positions");
  return std::make_unique<FitJob>(std::move(setup));
}

}  // namespace leitai
