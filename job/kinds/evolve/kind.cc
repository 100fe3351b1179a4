#include "job/kinds/evolve/kind.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "job/games/match_flags.h"
#include "job/kinds/evolve/plan.h"
#include "job/kinds/evolve/report.h"
#include "job/kinds/evolve/steps.h"
#include "job/kinds/evolve/weights.h"
#include "job/kinds/fit/kind.h"
#include "job/kinds/registry.h"
#include "job/kinds/selfplay/kind.h"
#include "job/kinds/sprt/kind.h"
#include "job/spec/sample_maker.h"
#include "job/versions/limit_flags.h"

namespace leitai {
namespace {

std::vector<std::string> UnlessEmpty(const std::string& text) {
  return std::vector<std::string>(text.empty() ? 0 : 1, text);
}

const auto kTrainerFlag =
    TextFlag({.name = "trainer",
              .help = "a shell command that makes $LEITAI_OUTPUT from $LEITAI_SAMPLES and "
                      "$LEITAI_WEIGHTS",
              .placeholder = "COMMAND",
              .otherwise = "`leitai fit`, for a built-in engine",
              .is_free_text = true,
              .may_name_program = true,
              .field = "evolve.trainer.command"});

const Flag kWeightsFlag = PathFlag({.name = "weights",
                                    .help = "the program's file that the trainer replaces",
                                    .needs = &kTrainerFlag,
                                    .stored = [](const v1::JobSpec& spec) {
                                      return UnlessEmpty(spec.evolve().trainer().weights());
                                    }});

const Flag kTrainerFolderFlag =
    PathFlag({.name = "trainer-dir",
              .help = "where the trainer runs, on a worker that has this folder",
              .placeholder = "DIR",
              .otherwise = "this one",
              .needs = &kTrainerFlag,
              .stored = [](const v1::JobSpec& spec) {
                return UnlessEmpty(spec.evolve().trainer().folder());
              }});

const auto kTestAtFlag =
    TextFlag({.name = "test-at",
              .help = "the limits for tests and matches, such as 10+0.1 or nodes=80000",
              .placeholder = "LIMITS",
              .otherwise = "those of self-play",
              .stored = [](const v1::JobSpec& spec) {
                return OtherLimitsText(spec.evolve().test_limits());
              }});

const auto kFirstGamesFlag = IntegerFlag(
    1, INT64_MAX,
    {.name = "first-games",
     .help = "a job whose games the first generation has in place of its own self-play",
     .placeholder = "ID",
     .repeatable = true,
     .stored = [](const v1::JobSpec& spec) { return IdTexts(spec.evolve().first_games()); }});

Flags GenerationFlags() {
  return Flags{IntegerFlag(1, kMaxGenerations,
                           {.name = "generations",
                            .help = "how many candidates to train and test",
                            .usual = "10",
                            .field = "evolve.generations"}),
               IntegerFlag(1, 100'000'000,
                           {.name = "positions",
                            .help = "the positions of self-play in each generation",
                            .usual = "300000",
                            .field = "evolve.selfplay.positions"}),
               IntegerFlag(1, kMaxGenerations,
                           {.name = "window",
                            .help = "the generations whose games a candidate learns from",
                            .usual = "3",
                            .field = "evolve.window"}),
               kFirstGamesFlag} +
         NestedIn("evolve", "selfplay", VarietyFlags());
}

Flags TrainerFlags() {
  return {kTrainerFlag,
          kWeightsFlag,
          ChoiceFlag(SampleFormatNames(), {.name = "sample-format",
                                           .help = "the form of the trainer's samples",
                                           .usual = SampleFormatNames().front(),
                                           .needs = &kTrainerFlag,
                                           .field = "evolve.trainer.sample_format"}),
          SwitchFlag({.name = "quiet-positions",
                      .help = "only samples with no check, capture, four or forced end",
                      .needs = &kTrainerFlag,
                      .field = "evolve.trainer.only_quiet"}),
          kTrainerFolderFlag,
          TimeFlag({.name = "trainer-timeout",
                    .help = "how long the trainer may take before it counts as hung",
                    .usual = ExactTime(std::chrono::hours(12)),
                    .needs = &kTrainerFlag,
                    .field = "evolve.trainer.timeout"}),
          LabelsFlag({.name = "trainer-require",
                      .help = "train only on a worker with this label, such as gpu",
                      .field = "evolve.trainer_labels"})};
}

Flags OwnFitFlags() { return NestedIn("evolve", "fit", FitFlags()); }

Flags PromotionFlags() {
  Flags flags = NestedIn("evolve", "sprt", HypothesisFlags());
  // A generation is worth its games only if it gains more than a patch must.
  std::ranges::find(flags, "elo1", &Flag::name)->usual = "10";
  return flags + Flags{PairsFlag({.name = "max-games",
                                  .help = "games after which the test is inconclusive",
                                  .usual = "20000",
                                  .field = "evolve.sprt.max_pairs"}),
                       PairsFlag({.name = "match-games",
                                  .help = "games of each new champion against the first",
                                  .usual = "400",
                                  .field = "evolve.match_pairs"}),
                       kTestAtFlag};
}

absl::Status ReadTrainer(const JobRequest& request, v1::JobSpec& spec) {
  const Arguments& arguments = request.arguments;
  // A command is not something that a job has stored.
  RETURN_IF_ERROR(request.sources.CheckMayReadHere());
  for (const Flag& flag : OwnFitFlags()) {
    if (const Given* given = arguments.Last(flag))
      return BadInput("{}: this is for Leitai's own fit, and not for --trainer", given->place);
  }
  v1::Trainer& trainer = *spec.mutable_evolve()->mutable_trainer();
  trainer.set_sample_format(Lower(Trim(trainer.sample_format())));
  const Given here{.text = ".", .folder = arguments.Last(kTrainerFlag)->folder};
  const Given& folder =
      arguments.Has(kTrainerFolderFlag) ? *arguments.Last(kTrainerFolderFlag) : here;
  trainer.set_folder(ResolvePath(folder.text, folder.folder));
  if (const Given* given = arguments.Last(kWeightsFlag);
      given != nullptr && !spec.engines().empty())
    trainer.set_weights(LocateWeights(spec.engines(0).program(), *given));
  return absl::OkStatus();
}

absl::Status ReadEvolve(const JobRequest& request, Submission& submission) {
  RETURN_IF_ERROR(ReadMatch(request.arguments, request.sources, submission));
  v1::JobSpec& spec = submission.spec;
  if (const Given* given = request.arguments.Last(kTestAtFlag)) {
    ASSIGN_OR_RETURN(*spec.mutable_evolve()->mutable_test_limits(),
                     At(given->place, ParseOtherLimits(given->text, SharedLimits(spec))));
  }
  for (const Given& given : request.arguments.All(kFirstGamesFlag)) {
    if (request.jobs == nullptr)
      return BadInput("{}: this names another job, so use `leitai evolve`", given.place);
    ASSIGN_OR_RETURN(
        const v1::Job job,
        At(given.place, JobWithGames(*request.jobs, *kFirstGamesFlag.parse(given.text))));
    spec.mutable_evolve()->add_first_games(job.id());
  }
  return request.arguments.Has(kTrainerFlag) ? ReadTrainer(request, spec) : absl::OkStatus();
}

}  // namespace

JobKind EvolveKind() {
  return {.name = "evolve",
          .command = {"evolve"},
          .purpose = kToTrain,
          .summary = "Play, train and test in a loop, and promote each candidate that is stronger",
          .example = "leitai evolve classic --depth 3 --generations 5",
          .flags = GenerationFlags() + Grouped("A program's trainer", TrainerFlags()) +
                   Grouped("A built-in engine's fit", OwnFitFlags()) +
                   Grouped("Promotion", PromotionFlags()) + MatchFlags(),
          .report_flags = {kResultFlag},
          .read = ReadEvolve,
          .sample =
              [](const GameType& game) {
                return fmt::format(
                    "depth = 2\ngenerations = 3\npositions = 30000\nengines = [\"{}\"]\n",
                    game.reference_engine);
              },
          .is_workflow = true,
          .complete = CheckEvolve,
          .workload =
              [](const v1::JobSpec& spec) {
                if (spec.engines().empty()) return v1::Workload();
                return WorkloadOf(GenerationSteps{spec}.SelfPlay(spec.engines(0), {}).spec);
              },
          .make = MakeEvolve,
          .extent = EvolveExtent,
          .add_json = AddEvolveJson,
          .add_results = AddEvolveResults,
          .roles = {Say("first champion")},
          .result = ResultFormat{.name = "weights", .make = ChampionsWeights}};
}

}  // namespace leitai
