#include "job/kinds/fit/kind.h"

#include <string>
#include <vector>

#include "base/status.h"
#include "engine/fit/fitter.h"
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

const auto kSourcesFlag = IntegerFlag(1, INT64_MAX,
                                      {.name = "jobs",
                                       .help = "a job to learn from",
                                       .placeholder = "ID",
                                       .otherwise = "the newest that has games",
                                       .repeatable = true,
                                       .stored = [](const v1::JobSpec& spec) {
                                         std::vector<std::string> ids;
                                         for (const uint64_t id : spec.fit().jobs())
                                           ids.push_back(std::to_string(id));
                                         return ids;
                                       }});

const auto kFittedEngineFlag =
    TextFlag({.name = "engine",
              .help = "the engine to fit, whose weights it starts from",
              .placeholder = "ENGINE",
              .otherwise = "the first job's first engine",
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

Flags FitFlags() {
  const fit::Options usual;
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
                  .usual = number(usual.prior),
                  .field = "fit.options.prior"}),
      PercentFlag(1, {.name = "score-share",
                      .help = "how far to aim at the search's scores in place of the results",
                      .usual = ExactPercent(usual.score_share),
                      .field = "fit.options.score_share"}),
      NumberFlag(0, 1,
                 {.name = "score-decay",
                  .help = "take each score as a mean of the later ones, each ply counting this "
                          "times the one before",
                  .usual = number(usual.score_decay),
                  .field = "fit.options.score_decay"}),
      IntegerFlag(100, 1'000'000'000,
                  {.name = "max-positions",
                   .help = "learn from no more positions than this",
                   .usual = std::to_string(usual.max_positions),
                   .field = "fit.options.max_positions"})};
}

JobKind FitKind() {
  return {
      .name = "fit",
      .command = {"fit"},
      .purpose = kToTrain,
      .summary = "Fit a built-in evaluation's weights to the results of jobs' games",
      .example = "leitai fit 1 --output fitted.toml",
      .operands = kSourcesFlag,
      .flags = FitFlags() + LabelAndFleetFlags(),
      .report_flags = {kResultFlag},
      .read = ReadFit,
      .has_games = false,
      .complete = CheckFit,
      .write_input = WriteGamesToFit,
      .workload =
          [](const v1::JobSpec&) {
            v1::Workload workload;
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
      .result = ResultFormat{.name = "settings", .extension = ".toml", .make = FittedSettingsFile}};
}

}  // namespace leitai
