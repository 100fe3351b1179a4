#include "job/kinds/tournament/kind.h"

#include <string>

#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/games/match_flags.h"
#include "job/games/results_json.h"
#include "job/games/results_report.h"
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

JobKind TournamentKind() {
  return {.name = "tournament",
          .command = {"tournament"},
          .alias = "match",
          .purpose = kToCompare,
          .summary = "Play a round robin or a gauntlet, and rate the engines",
          .example =
              "leitai tournament --game xiangqi 'classic,depth={3,4},threats={off,on}' --games 200",
          .flags = Flags{PairsFlag({.name = "games",
                                    .help = "games for each pairing",
                                    .usual = "100",
                                    .field = "tournament.pairs"}),
                         SwitchFlag({.name = "gauntlet",
                                     .help = "only the first engine meets the others",
                                     .field = "tournament.gauntlet"}),
                         TextFlag({.name = "anchor",
                                   .help = "the engine that is rated 0",
                                   .placeholder = "NAME",
                                   .otherwise = "the mean is",
                                   .field = "tournament.anchor"})} +
                   MatchFlags(),
          .read =
              [](const JobRequest& request, Submission& submission) {
                return ReadMatch(request.arguments, request.sources, submission);
              },
          .sample =
              [](const GameType& game) {
                return fmt::format("games = 100\nengines = [\"{},depth={{1,2,3}}\"]\n",
                                   game.reference_engine);
              },
          .takes_sweeps = true,
          .make = MakeTournament,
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
              }};
}

}  // namespace leitai
