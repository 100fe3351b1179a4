#include "job/kinds/selfplay/kind.h"

#include <algorithm>
#include <string>

#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/games/match_flags.h"
#include "job/games/results_json.h"
#include "job/games/results_report.h"
#include "job/games/setup_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/selfplay/plan.h"
#include "job/options/flag.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

constexpr uint64_t kDefaultSelfPlayGames = 1000;

const auto kNearBestFlag =
    IntegerFlag(0, kMateScore,
                {.name = "near-best",
                 .help = "then draw moves from those that score this near to the best",
                 .placeholder = "SCORE",
                 .field = "selfplay.near_best_window"});

Flags SelfPlayFlags() {
  return Flags{IntegerFlag(1, kMaxSelfPlayGames,
                           {.name = "games",
                            .help = "stop after this many games",
                            .otherwise = fmt::format("{}, unless --positions is given",
                                                     kDefaultSelfPlayGames),
                            .outdates = {"positions"},
                            .field = "selfplay.games"}),
               IntegerFlag(1, 1'000'000'000'000,
                           {.name = "positions",
                            .help = "stop after this many positions that give samples",
                            .outdates = {"games"},
                            .field = "selfplay.positions"})} +
         VarietyFlags();
}

absl::Status ReadSelfPlay(const JobRequest& request, Submission& submission) {
  v1::SelfPlay& selfplay = *submission.spec.mutable_selfplay();
  if (selfplay.games() == 0 && selfplay.positions() == 0) selfplay.set_games(kDefaultSelfPlayGames);
  return ReadMatch(request.arguments, request.sources, submission);
}

v1::Workload SelfPlayWorkload(const v1::JobSpec& spec) {
  v1::Workload workload;
  workload.set_programs_at_once(2);
  if (spec.selfplay().near_best_plies() > 0) workload.set_needs_scores("--" + kNearBestFlag.name);
  return workload;
}

Extent SelfPlayExtent(const v1::Job& job) {
  const uint64_t target = job.spec().selfplay().positions();
  if (target == 0 || job.state() == v1::JOB_STATE_FINISHED) return GamesExtent(job);
  const uint64_t done = job.selfplay().positions();
  return {Say("{n} of {all}", {{"n", Thousands(done)}, {"all", Amount(target, "position")}}), done,
          target - std::min(done, target), "position"};
}

void AddSelfPlayJson(const v1::Job& job, Json& json) {
  if (!job.has_selfplay()) return;
  const v1::SelfPlayReport& report = job.selfplay();
  json.update({{"positions", report.positions()}, {"repeats", report.repeats()}});
  if (!report.has_engine()) return;
  json["endings"] = MessageJson(report)["endings"];
  AddScoreJson(report.first_mover(), json["first_mover"]);
  const Json engine = MessageJson(report.engine());
  for (const char* key :
       {"forfeits", "nps", "searches_too_short", "mean_depth", "seconds_per_move"})
    json[key] = engine[key];
}

void AddSelfPlayResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::SelfPlayReport& results = job.selfplay();
  report.answer = Say("{a} gave {positions} in {games}",
                      {{"a", NameWithCommit(job.spec(), results.engine().name())},
                       {"positions", Amount(results.positions(), "position")},
                       {"games", Amount(job.games(), "game")}});
  AddEndings(results.endings(), results.first_mover(), setup.game->type().side_names[kFirst],
             report);
  AddPace({&results.engine(), 1}, report);
  AddClocks({&results.engine(), 1}, report);
  report.sections.push_back({Say("What next"),
                             {Say("`leitai job export {id} --samples` writes its samples, and "
                                  "`leitai fit {id}` learns from them.",
                                  {{"id", std::to_string(job.id())}})}});
}

}  // namespace

Flags VarietyFlags() {
  return {IntegerFlag(0, kMaxVariedPlies,
                      {.name = "random-plies",
                       .help = "after the opening, play this many random legal moves",
                       .field = "selfplay.random_plies"}),
          kNearBestFlag,
          IntegerFlag(1, kMaxVariedPlies,
                      {.name = "near-best-plies",
                       .help = "the plies that --near-best adds",
                       .usual = "8",
                       .needs = &kNearBestFlag,
                       .field = "selfplay.near_best_plies"})};
}

JobKind SelfPlayKind() {
  return {.name = "selfplay",
          .command = {"selfplay"},
          .purpose = kToTrain,
          .summary = "Play an engine against itself, for games and training samples",
          .example = "leitai selfplay classic --depth 3 --positions 1000000",
          .flags = SelfPlayFlags() + MatchFlags(),
          .read = ReadSelfPlay,
          .sample =
              [](const GameType& game) {
                return fmt::format("nodes = 2000\ngames = 200\nengines = [\"{}\"]\n",
                                   game.strongest_engine);
              },
          .workload = SelfPlayWorkload,
          .make = MakeSelfPlay,
          .extent = SelfPlayExtent,
          .add_json = AddSelfPlayJson,
          .add_results = AddSelfPlayResults};
}

}  // namespace leitai
