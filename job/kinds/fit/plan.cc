#include "job/kinds/fit/plan.h"

#include <memory>

#include "base/files.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "engine/fit/fitter.h"
#include "engine/fit/network_trainer.h"
#include "engine/fit/order_fitter.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"
#include "engine/network/setting.h"
#include "engine/registry.h"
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

fit::Options OptionsOfFit(const JobSetup& setup) {
  return FitOptionsOf(*setup.engines.front().type, setup.spec.fit().options(), setup.spec.seed());
}

class FitJob final : public Job {
 public:
  explicit FitJob(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  uint64_t planned_units() const override { return 1; }

  absl::Status Failure() const override {
    if (!result_.failure().empty()) return Broken("{}", result_.failure());
    if (result_.report().weights().empty() && result_.report().network_sha256().empty())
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
    const bool makes_network = engine.type->network != nullptr && result.fit().failure().empty();
    if (makes_network ? !IsSha256(result.output_sha256()) : !result.output_sha256().empty())
      return BadInput("it is not a fit of this engine");
    SettingTexts weights;
    for (const auto& [name, value] : result.fit().report().weights())
      weights[name] = std::to_string(value);
    RETURN_IF_ERROR(Settings::Resolve(engine.type->settings, weights, engine.type->name).status());
    return unit;
  }

  absl::Status Count(uint64_t /*unit*/, const v1::UnitResult& result, bool /*repeat*/) override {
    result_ = result.fit();
    if (result_.failure().empty())
      result_.mutable_report()->set_network_sha256(result.output_sha256());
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
                  {{"n", std::to_string(OptionsOfFit(*setup_).max_positions)}}),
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
  const v1::FitOptions& given = setup.spec.fit().options();
  const fit::Options options = OptionsOfFit(setup);
  const bool trains_network = engine.type->network != nullptr && !given.move_order();
  if (trains_network) {
    if (given.has_prior())
      return BadInput("--prior is for weights, and {} has a network", engine.type->name);
    return fit::CheckNetworkOptions(engine.type->network(), network::IsUntrained(*engine.settings),
                                    options);
  }
  if (given.has_epochs() || given.has_learning_rate() || given.hidden_units() > 0)
    return BadInput("--epochs, --learning-rate and --hidden-units are for --engine neural");
  if (!given.move_order())
    return fit::Fitter::Create(*engine.type, *engine.settings, options).status();
  if (given.has_score_share() || given.has_score_decay())
    return BadInput(
        "--move-order learns from the moves, and takes no --score-share or --score-decay");
  return fit::CheckOrderOptions(*engine.type, options);
}

bool FitsOnAllCores(const v1::JobSpec& spec) {
  const absl::StatusOr<const GameType*> game = FindGameType(spec.game());
  if (!game.ok() || spec.engines().empty()) return false;
  const absl::StatusOr<const EngineType*> type =
      (*game)->FindEngine(spec.engines(0).builtin().name());
  return spec.fit().options().move_order() || (type.ok() && (*type)->network != nullptr);
}

absl::Status WriteGamesToFit(const v1::JobSpec& spec, JobReader& jobs, const ChunkSink& sink) {
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(spec));
  // Where only quiet positions count toward the limit, which are quiet is not known until the fit.
  const uint64_t plies_for_a_position = FitsOnAllCores(spec) ? 1 : 20;
  return WriteTrainingGames(spec, spec.fit().jobs(),
                            plies_for_a_position * OptionsOfFit(setup).max_positions, jobs, sink);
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
  RETURN_IF_ERROR(OptionsOfFit(*setup).Check());
  return std::make_unique<FitJob>(std::move(setup));
}

}  // namespace leitai
