#include "job/games/match_flags.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "engine/game/adjudication.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/openings.h"
#include "job/games/game_plan.h"
#include "job/games/job_book.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/versions/engine_spec.h"
#include "job/versions/limit_flags.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

const Flag kOpeningsFlag =
    PathFlag({.name = "openings",
              .help = "a book of openings, or none for the normal start",
              .otherwise = "made from the seed",
              .outdates = {"opening-plies", "encoding", "opening-order", "opening-symmetries"},
              .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
                if (spec.openings().has_generated()) return {};
                return {spec.openings().has_none() ? "none" : spec.openings().book().path()};
              }},
             {"none"});

const auto kOpeningPliesFlag = IntegerFlag(
    0, kMaxGamePlies,
    {.name = "opening-plies",
     .help = "the length of openings that are made from the seed, or to which a book's are cut",
     .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
       const v1::Openings& openings = spec.openings();
       if (openings.book().has_cut_to_plies())
         return {std::to_string(openings.book().cut_to_plies())};
       if (openings.has_generated()) return {std::to_string(openings.generated().plies())};
       return {};
     }});

const auto kResignScoreFlag =
    IntegerFlag(1, kMateScore,
                {.name = "resign-score",
                 .help = "end a game once both engines put one side this far behind",
                 .field = "adjudication.resign_score"});

const auto kDrawScoreFlag =
    IntegerFlag(0, kMateScore,
                {.name = "draw-score",
                 .help = "draw a game once both engines score this near to 0",
                 .field = "adjudication.draw_score"});

Flags OpeningFlags() {
  return Grouped(
      "Openings",
      {kOpeningsFlag, kOpeningPliesFlag, BookEncodingFlag(),
       ChoiceFlag({"random", "sequential"}, {.name = "opening-order",
                                             .help = "the order in which a book is played",
                                             .usual = "random",
                                             .field = "openings.book.sequential"}),
       SwitchFlag({.name = "opening-symmetries",
                   .help = "once a book is played out, play it turned and mirrored",
                   .field = "openings.book.symmetries"})});
}

Flags RefereeFlags() {
  return Grouped(
      "The referee",
      {IntegerFlag(1, kMaxGamePlies,
                   {.name = "max-plies",
                    .help = "draw a game at this many plies, the opening's included",
                    .field = "adjudication.max_plies"}),
       kResignScoreFlag,
       IntegerFlag(1, kMaxGamePlies,
                   {.name = "resign-moves",
                    .help = "consecutive moves for which both engines must agree",
                    .usual = "3",
                    .needs = &kResignScoreFlag,
                    .field = "adjudication.resign_moves"}),
       kDrawScoreFlag,
       IntegerFlag(1, kMaxGamePlies,
                   {.name = "draw-moves",
                    .help = "consecutive moves for which both engines must agree",
                    .usual = "8",
                    .needs = &kDrawScoreFlag,
                    .field = "adjudication.draw_moves"}),
       IntegerFlag(0, kMaxGamePlies,
                   {.name = "draw-after",
                    .help = "the first move at which a game may be drawn by its scores",
                    .usual = "30",
                    .needs = &kDrawScoreFlag,
                    .field = "adjudication.draw_after"}),
       SwitchFlag(
           {.name = "scale-clock",
            .help = "stretch times by how much slower each worker is than a reference machine",
            .field = "timing.scale_clock"}),
       kMarginFlag, kMoveTimeoutFlag});
}

absl::Status ReadOpenings(const Game& game, const Arguments& arguments,
                          const ProgramSources& sources, Submission& submission) {
  const std::optional<int64_t> plies = arguments.Find(kOpeningPliesFlag);
  if (const auto book = arguments.Path(kOpeningsFlag))
    return ReadBookInto(game, *book, plies, sources, submission);
  const bool none = arguments.Has(kOpeningsFlag);
  if (const Given* given = arguments.Last(kOpeningPliesFlag))
    RETURN_IF_ERROR(
        At(given->place, ParseInt(given->text, 0, none ? 0 : kMaxGeneratedPlies).status()));
  if (none || plies == 0) {
    submission.spec.mutable_openings()->mutable_none();
  } else {
    submission.spec.mutable_openings()->mutable_generated()->set_plies(plies.value_or(0));
  }
  return absl::OkStatus();
}

void WarnOfUnusedTimes(const Arguments& arguments, Submission& submission) {
  const auto& engines = submission.spec.engines();
  const auto is_timed = [](const v1::Engine& engine) {
    return engine.limits().has_move_time() || engine.limits().has_time_control();
  };
  if (arguments.Has(kMarginFlag) && std::ranges::none_of(engines, is_timed)) {
    submission.remarks.push_back(
        Warning("unused_flag", "{subject} affects no engine, since none has a limit of time",
                {{"subject", "--" + kMarginFlag.name}}));
  }
  for (const Flag& flag : {kMoveTimeoutFlag, kStartupTimeoutFlag}) {
    if (!arguments.Has(flag) || std::ranges::any_of(engines, &v1::Engine::has_program)) continue;
    submission.remarks.push_back(Warning("unused_flag",
                                         "{subject} affects no engine, since none is a program",
                                         {{"subject", "--" + flag.name}}));
  }
}

}  // namespace

Flag LabelsFlag(Flag flag) {
  flag.placeholder = "LABEL";
  flag.check = [](std::string_view text) {
    const std::vector<std::string_view> words = Words(text, ", ");
    return CheckLabels({words.begin(), words.end()});
  };
  return WordsFlag(std::move(flag));
}

TypedFlag<int64_t> PairsFlag(Flag flag) {
  flag.field_has_pairs = true;
  return IntegerFlag(1, 2 * kMaxPairs, std::move(flag));
}

Flags LabelAndFleetFlags() {
  return Flags{kNameFlag, kNoteFlag} +
         Grouped("In a fleet", {kPriorityFlag, kShareFlag,
                                LabelsFlag({.name = "require",
                                            .help = "only workers with this label play the job",
                                            .field = "placement.labels"})});
}

Flags EngineJobFlags() {
  return GameFlags() + Flags{kEachFlag, kSeedFlag, kStartupTimeoutFlag} + LabelAndFleetFlags();
}

Flags MatchFlags() { return LimitFlags() + EngineJobFlags() + OpeningFlags() + RefereeFlags(); }

absl::StatusOr<std::shared_ptr<const Game>> ReadGameAndEngines(const Arguments& arguments,
                                                               ProgramSources& sources,
                                                               Submission& submission) {
  ASSIGN_OR_RETURN(std::shared_ptr<const Game> game, ReadGame(arguments));
  if (!arguments.Has(kEngineOperands))
    return BadInput("name the engines; `leitai engines` lists ours");
  submission.spec.MergeFrom(SpecForGame(*game));
  ASSIGN_OR_RETURN(const std::vector<v1::Engine> engines,
                   ReadEngineSpecs(game->type(), arguments, sources));
  submission.spec.mutable_engines()->Assign(engines.begin(), engines.end());
  for (const auto& warnings : {sources.warnings(), OverriddenFlagWarnings(game->type(), arguments)})
    submission.remarks.insert(submission.remarks.end(), warnings.begin(), warnings.end());
  WarnOfUnusedTimes(arguments, submission);
  return game;
}

absl::Status ReadMatch(const Arguments& arguments, ProgramSources& sources,
                       Submission& submission) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game,
                   ReadGameAndEngines(arguments, sources, submission));
  return ReadOpenings(*game, arguments, sources, submission);
}

}  // namespace leitai
