#include "job/kinds/fit/kind.h"

#include <string>
#include <vector>

#include "base/status.h"
#include "engine/fit/options.h"
#include "job/games/match_flags.h"
#include "job/kinds/fit/plan.h"
#include "job/kinds/fit/report.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/versions/engine_spec.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

const auto kSourcesFlag =
    IntegerFlag(1, INT64_MAX,
                {.name = "jobs",
                 .help = "a job to learn from",
                 .placeholder = "ID",
                 .otherwise = "the newest that has games",
                 .repeatable = true,
                 .stored = [](const v1::JobSpec& spec) { return IdTexts(spec.fit().jobs()); }});

const auto kFittedEngineFlag =
    TextFlag({.name = "engine",
              .help = "the engine to fit, whose weights it starts from",
              .placeholder = "ENGINE",
              .otherwise = "the first job's first engine",
              .may_name_program = true,
              .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
                const absl::StatusOr<JobSetup> setup = ReadSpec(spec);
                if (!setup.ok()) return {};
                return {TextOf(setup->engines.front()).ToString()};
              }});

absl::Status ReadFit(const JobRequest& request, Submission& submission) {
  if (request.jobs == nullptr) return BadInput("a fit learns from other jobs, so use `leitai fit`");
  v1::JobSpec& spec = submission.spec;
  std::vector<uint64_t> ids;
  for (const Given& given : request.arguments.All(kSourcesFlag))
    ids.push_back(*kSourcesFlag.parse(given.text));
  ASSIGN_OR_RETURN(const v1::Job first, JobWithGames(*request.jobs, ids.empty() ? 0 : ids.front()));
  if (ids.empty()) ids.push_back(first.id());
  spec.mutable_fit()->mutable_jobs()->Assign(ids.begin(), ids.end());
  ASSIGN_OR_RETURN(const JobSetup source, ReadSpec(AsWritten(first.spec())));
  spec.MergeFrom(SpecForGame(*source.game));
  spec.mutable_openings()->mutable_none();

  v1::Engine& engine = *spec.add_engines() = source.spec.engines(0);
  if (const Given* given = request.arguments.Last(kFittedEngineFlag)) {
    Arguments named;
    named.Add(kEngineOperands, *given);
    ASSIGN_OR_RETURN(const JobSetup lone, ReadLoneEngine(*source.game, named, request.sources));
    engine = lone.spec.engines(0);
  }
  // It is today's build of the engine that is fitted, and it plays no move.
  engine.clear_limits();
  engine.clear_version();
  if (engine.has_builtin()) engine.mutable_builtin()->clear_signature();
  return absl::OkStatus();
}

}  // namespace

std::vector<std::string> IdTexts(const google::protobuf::RepeatedField<uint64_t>& ids) {
  std::vector<std::string> texts;
  for (const uint64_t id : ids) texts.push_back(std::to_string(id));
  return texts;
}

Flags FitFlags() {
  const fit::Options usual;
  const fit::Options for_network = fit::Options::ForNetwork();
  const auto by_engine = [](const auto& weights, const auto& network) {
    return fmt::format("{}, or {} for a network", weights, network);
  };
  const auto number = [](double value) { return fmt::format("{}", value); };
  return {
      kFittedEngineFlag,
      WordsFlag({.name = "only",
                 .help = "a weight to fit",
                 .otherwise = "all",
                 .field = "fit.options.only"}),
      PercentFlag(1, {.name = "held-out",
                      .help = "the games that are kept from the fit, to judge it by",
                      .usual = ExactPercent(usual.held_out_share),
                      .field = "fit.options.held_out"}),
      IntegerFlag(0, INT64_MAX,
                  {.name = "seed",
                   .help = "what chooses the games that are held out",
                   .usual = "0",
                   .field = "seed"}),
      NumberFlag(0, 1e9,
                 {.name = "prior",
                  .help = "how firmly each weight keeps its start, in positions' worth of evidence",
                  .placeholder = "N",
                  .otherwise = number(usual.prior),
                  .field = "fit.options.prior"}),
      PercentFlag(1, {.name = "score-share",
                      .help = "how far to aim at the search's scores in place of the results",
                      .otherwise = by_engine(ExactPercent(usual.score_share),
                                             ExactPercent(for_network.score_share)),
                      .field = "fit.options.score_share"}),
      NumberFlag(0, 1,
                 {.name = "score-decay",
                  .help = "take each score as a mean of the later ones, each ply counting this "
                          "times the one before",
                  .otherwise = by_engine(usual.score_decay, for_network.score_decay),
                  .field = "fit.options.score_decay"}),
      IntegerFlag(100, 1'000'000'000,
                  {.name = "max-positions",
                   .help = "learn from no more positions than this",
                   .otherwise = by_engine(usual.max_positions, for_network.max_positions),
                   .field = "fit.options.max_positions"}),
      SwitchFlag(
          {.name = "move-order",
           .help = "fit the weights that order moves to the moves played, and not the evaluation",
           .field = "fit.options.move_order"}),
      IntegerFlag(1, 1000,
                  {.name = "epochs",
                   .help = "how many times a network goes over the games",
                   .otherwise = std::to_string(for_network.epochs),
                   .field = "fit.options.epochs"}),
      NumberFlag(1e-6, 1,
                 {.name = "learning-rate",
                  .help = "the size of a network's first steps, which then fall to 0",
                  .otherwise = "by the game",
                  .field = "fit.options.learning_rate"}),
      IntegerFlag(16, 128,
                  {.name = "hidden-units",
                   .help = "the size of an untrained network's first layer, for each side",
                   .otherwise = "by the game",
                   .field = "fit.options.hidden_units"})};
}

JobKind FitKind() {
  return {.name = "fit",
          .command = {"fit"},
          .purpose = kToTrain,
          .summary = "Fit a built-in engine's weights or network to jobs' games",
          .example = "leitai fit 1 --output fitted.toml",
          .operands = kSourcesFlag,
          .flags = FitFlags() + LabelAndFleetFlags(),
          .report_flags = {kResultFlag},
          .read = ReadFit,
          .has_games = false,
          .complete = CheckFit,
          .write_input = WriteGamesToFit,
          .workload =
              [](const v1::JobSpec& spec) {
                v1::Workload workload;
                workload.set_alone(FitsOnAllCores(spec));
                workload.set_makes_file(workload.alone() && !spec.fit().options().move_order());
                // Processors may round differently.
                workload.set_varies(true);
                return workload;
              },
          .make = MakeFit,
          .extent =
              [](const v1::Job& job) {
                return Extent{job.has_fit() ? Amount(job.fit().training().positions(), "position")
                                            : Say("not yet fitted")};
              },
          .add_json = AddFitJson,
          .add_results = AddFitResults,
          .result = ResultFormat{.name = "weights", .make = FittedFile}};
}

}  // namespace leitai
