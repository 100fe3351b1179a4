#include "job/kinds/review/kind.h"

#include <string>
#include <vector>

#include "job/games/match_flags.h"
#include "job/kinds/registry.h"
#include "job/kinds/review/plan.h"
#include "job/kinds/review/report.h"
#include "job/versions/engine_spec.h"
#include "job/versions/limit_flags.h"
#include "job/versions/stored_engine.h"

namespace leitai {
namespace {

const auto kReviewedJobFlag =
    IntegerFlag(1, INT64_MAX,
                {.name = "job",
                 .help = "the job whose games to go through",
                 .placeholder = "ID",
                 .otherwise = "the newest that has games",
                 .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
                   return {std::to_string(spec.review().job())};
                 }});

const auto kJudgeFlag =
    TextFlag({.name = "judge",
              .help = "the engine that judges the moves",
              .placeholder = "ENGINE",
              .otherwise = "neural",
              .may_name_program = true,
              .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
                const absl::StatusOr<JobSetup> setup = ReadSpec(spec);
                if (!setup.ok()) return {};
                return {TextOf(setup->engines.front()).ToString()};
              }});

absl::Status ReadReview(const JobRequest& request, Submission& submission) {
  if (request.jobs == nullptr)
    return BadInput("a review is of another job, so use `leitai review`");
  v1::JobSpec& spec = submission.spec;
  ASSIGN_OR_RETURN(const v1::Job job,
                   JobWithGames(*request.jobs, request.arguments.Get(kReviewedJobFlag)));
  NameSources(job, *spec.mutable_review());
  ASSIGN_OR_RETURN(const JobSetup source, ReadSpec(AsWritten(job.spec())));
  const GameType& game = source.game->type();
  spec.MergeFrom(SpecForGame(*source.game));
  spec.mutable_openings()->mutable_none();

  Arguments arguments = request.arguments;
  arguments.Set(kEngineOperands, arguments.Has(kJudgeFlag) ? *arguments.Last(kJudgeFlag)
                                                           : Given{game.strongest_engine});
  ASSIGN_OR_RETURN(const std::vector<v1::Engine> engines,
                   ReadEngineSpecs(game, arguments, request.sources));
  spec.mutable_engines()->Assign(engines.begin(), engines.end());
  submission.remarks.insert(submission.remarks.end(), request.sources.warnings().begin(),
                            request.sources.warnings().end());
  v1::Engine& judge = *spec.mutable_engines(0);
  if (!LimitPairs(judge.limits()).empty()) return absl::OkStatus();
  return judge.has_program() ? SetLimit("depth", "10", *judge.mutable_limits())
                             : SetLimit("nodes", "50000", *judge.mutable_limits());
}

}  // namespace

JobKind ReviewKind() {
  return {.name = "review",
          .command = {"review"},
          .purpose = kToExplain,
          .summary = "Have a stronger engine go through a job's games, and find the worst moves",
          .example = "leitai review 1 --judge modern --nodes 200000 --output blunders.epd",
          .operands = kReviewedJobFlag,
          .flags = Flags{kJudgeFlag,
                         IntegerFlag(1, INT64_MAX,
                                     {.name = "games",
                                      .help = "go through only this many games, the first",
                                      .otherwise = "all",
                                      .field = "review.max_games"}),
                         IntegerFlag(1, kMaxWorstMoves,
                                     {.name = "worst",
                                      .help = "how many of the worst moves to keep",
                                      .usual = "20",
                                      .field = "review.worst"})} +
                   LimitFlags() +
                   Flags{IntegerFlag(0, INT64_MAX,
                                     {.name = "seed",
                                      .help = "what the engine's random choices follow from",
                                      .usual = "0",
                                      .field = "seed"}),
                         kStartupTimeoutFlag, kMarginFlag, kMoveTimeoutFlag} +
                   LabelAndFleetFlags(),
          .report_flags = {kResultFlag},
          .read = ReadReview,
          .has_games = false,
          .write_input = WriteGamesToReview,
          .workload =
              [](const v1::JobSpec&) {
                v1::Workload workload;
                workload.set_needs_scores("--" + kJudgeFlag.name);
                return workload;
              },
          .make = MakeReview,
          .extent = ReviewExtent,
          .add_json = AddReviewJson,
          .add_results = AddReviewResults,
          .roles = {Say("judge")},
          .result = ResultFormat{.name = "epd", .extension = ".epd", .make = BlunderSuite},
          .unit_about = ReviewUnitAbout,
          .annotations = ReviewAnnotations};
}

}  // namespace leitai
