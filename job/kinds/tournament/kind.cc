#include "job/kinds/tournament/kind.h"

#include <algorithm>
#include <string>
#include <vector>

#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/games/game_plan.h"
#include "job/games/match_flags.h"
#include "job/games/results_json.h"
#include "job/games/results_report.h"
#include "job/games/setting_grid.h"
#include "job/games/setup_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/tournament/plan.h"
#include "job/options/flag.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

const auto kPairingGamesFlag =
    PairsFlag({.name = "games",
               .help = "games for each pairing; with --precision, the most",
               .usual = "100",
               .field = "tournament.pairs"});

const auto kEloPrecisionFlag =
    NumberFlag(0.1, 1000,
               {.name = "precision",
                .help = "play until every rating is known to within this",
                .placeholder = "ELO",
                .outdates = {"games"},
                .field = "tournament.precision"});

absl::Status ReadTournament(const JobRequest& request, Submission& submission) {
  // Enough for a pairing in which one side scores about 3%. One that scores nothing would never
  // end.
  constexpr double kAllowance = 10;
  if (const auto precision = request.arguments.Find(kEloPrecisionFlag);
      precision && !request.arguments.Has(kPairingGamesFlag))
    submission.spec.mutable_tournament()->set_pairs(static_cast<uint64_t>(
        std::clamp<double>(kAllowance * PairsForPrecision(*precision), 100, kMaxPairs)));
  return ReadMatch(request.arguments, request.sources, submission);
}

Extent TournamentExtent(const v1::Job& job) {
  Extent extent = GamesExtent(job);
  if (job.spec().tournament().precision() == 0) return extent;
  extent.text = Amount(job.games(), "game");
  extent.is_open_ended = true;
  return extent;
}

}  // namespace

JobKind TournamentKind() {
  return {.name = "tournament",
          .command = {"tournament"},
          .alias = "match",
          .purpose = kToCompare,
          .summary = "Play a round robin or a gauntlet, and rate the engines",
          .example =
              "leitai tournament --game xiangqi 'classic,depth={3,4},threats={off,on}' --games 200",
          .flags = Flags{kPairingGamesFlag, kEloPrecisionFlag,
                         SwitchFlag({.name = "gauntlet",
                                     .help = "only the first engine meets the others",
                                     .field = "tournament.gauntlet"}),
                         TextFlag({.name = "anchor",
                                   .help = "the engine that is rated 0",
                                   .placeholder = "NAME",
                                   .otherwise = "the mean is",
                                   .field = "tournament.anchor"})} +
                   MatchFlags(),
          .read = ReadTournament,
          .sample =
              [](const GameType& game) {
                return fmt::format("games = 100\nengines = [\"{},depth={{1,2,3}}\"]\n",
                                   game.reference_engine);
              },
          .takes_sweeps = true,
          .make = MakeTournament,
          .extent = TournamentExtent,
          .add_json =
              [](const v1::Job& job, Json& json) {
                if (job.has_tournament()) AddTournamentJson(job.tournament(), json);
              },
          .add_results =
              [](const v1::Job& job, const JobSetup& setup, Report& report) {
                AddTournament(
                    job.tournament(), setup.game->type().side_names[kFirst],
                    [&](const std::string& name) { return NameWithCommit(job.spec(), name); },
                    report);
                AddSettingGrid(job.spec(),
                               std::vector(job.tournament().standings().begin(),
                                           job.tournament().standings().end()),
                               "Elo", report);
              }};
}

}  // namespace leitai
