#include "job/kinds/best/kind.h"

#include "job/games/match_flags.h"
#include "job/kinds/best/plan.h"
#include "job/kinds/best/report.h"

namespace leitai {

JobKind BestKind() {
  return {
      .name = "best",
      .command = {"best"},
      .purpose = kToCompare,
      .summary = "Find the best of many settings, dropping those that are out of the running",
      .example = "leitai best --game xiangqi 'classic,depth={2,3,4},threats={off,on}' --within 20",
      .flags = Flags{NumberFlag(0.1, 1000,
                                {.name = "within",
                                 .help = "how much weaker than the best the winner may be",
                                 .placeholder = "ELO",
                                 .usual = "5",
                                 .field = "best.within"}),
                     PairsFlag({.name = "max-games",
                                .help = "games after which it names those still in the running",
                                .usual = "1000000",
                                .field = "best.max_pairs"})} +
               MatchFlags(),
      .read =
          [](const JobRequest& request, Submission& submission) {
            return ReadMatch(request.arguments, request.sources, submission);
          },
      .sample =
          [](const GameType& game) {
            return fmt::format("within = 20\nengines = [\"{},depth={{1,2,3}}\"]\n",
                               game.reference_engine);
          },
      .max_engines = kMaxEngines,
      .make = MakeBest,
      .extent = BestExtent,
      .add_json = AddBestJson,
      .add_results = AddBestResults};
}

}  // namespace leitai
