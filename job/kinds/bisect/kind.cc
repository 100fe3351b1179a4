#include "job/kinds/bisect/kind.h"

#include "job/games/match_flags.h"
#include "job/kinds/bisect/plan.h"
#include "job/kinds/bisect/report.h"
#include "job/kinds/build/range_flags.h"

namespace leitai {

JobKind BisectKind() {
  return {.name = "bisect",
          .command = {"bisect"},
          .purpose = kToFollow,
          .summary = "Find the commit in a range that made an engine weaker or slower",
          .example = "leitai bisect 'src/eng,git=.,ref=v1.0..main,build=make -C src' --tc 10+0.1",
          .operands = RangeOperands(),
          .flags = Flags{ChoiceFlag({"strength", "speed"}, {.name = "by",
                                                            .help = "what was lost",
                                                            .usual = "strength",
                                                            .field = "bisect.by"}),
                         NumberFlag(1, 400,
                                    {.name = "min-elo",
                                     .help = "the smallest loss of strength to look for",
                                     .placeholder = "ELO",
                                     .usual = "10",
                                     .field = "bisect.min_elo"}),
                         PairsFlag({.name = "max-games",
                                    .help = "games after which it names the suspects",
                                    .usual = "100000",
                                    .field = "bisect.max_pairs"}),
                         SwitchFlag({.name = "reuse-openings",
                                     .help = "go on when the book runs out, at a higher error rate",
                                     .field = "bisect.reuse_openings"})} +
                   RangeFlags() + MatchFlags(),
          .read = [](const JobRequest& request,
                     Submission& submission) { return ReadRange(request, false, submission); },
          .is_workflow = true,
          .workload = [](const v1::JobSpec& spec) { return RangeWorkload(spec.bisect().by()); },
          .make = MakeBisect,
          .extent = BisectExtent,
          .add_json = AddBisectJson,
          .add_results = AddBisectResults,
          .roles = {Say("first commit")}};
}

}  // namespace leitai
