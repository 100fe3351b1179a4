// Statistics of games that were played elsewhere.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/output/job_json.h"
#include "cli/output/job_text.h"
#include "cli/output/table.h"
#include "coordinator/jobs/pair_report.h"

namespace leitai {
namespace {

absl::StatusOr<Pentanomial> ParsePentanomial(std::string_view text) {
  const std::vector<std::string_view> words = Words(text, " ,[]");
  Pentanomial counts{};
  if (words.size() != counts.size()) {
    return BadInput(
        "give five counts, of the pairs that scored 0, 1/2, 1, 1 1/2 and 2, as in 3,20,51,24,2");
  }
  for (size_t i = 0; i < counts.size(); ++i) {
    ASSIGN_OR_RETURN(counts[i], ParseInt(words[i], 0, 1'000'000'000'000));
  }
  if (PairCount(counts) == 0) return BadInput("there are no pairs");
  return counts;
}

absl::StatusOr<ExitStatus> RateCounts(const Arguments& arguments) {
  if (!arguments.Has("pentanomial")) return BadInput("give --pentanomial");
  ASSIGN_OR_RETURN(const Pentanomial counts,
                   At("--pentanomial", ParsePentanomial(arguments.Text("pentanomial"))));
  const v1::EloEstimate estimate = ToWire(EstimateElo(counts));
  Json json = {{"pairs", PairCount(counts)}, {"pentanomial", counts}};
  AddEstimateJson(&estimate, json);
  json["llr"] = nullptr;
  std::string text =
      fmt::format("Pairs  {}\nElo    {} (95%)\n", PairCount(counts), EloText(estimate));
  text += estimate.all_pairs_alike()
              ? "Every pair had the same score, which is not enough data for more than a bound.\n"
              : fmt::format("nElo   {} ±{:.1f}\nLOS    {}\n", SignedNumber(estimate.nelo()),
                            estimate.nelo_error(), Percent(estimate.los()));
  return PrintResult(arguments, json, text);
}

}  // namespace

Command StatsCommand() {
  return {.name = "stats",
          .summary = "Rate counts of pairs, or the games in record files",
          .example = "leitai stats --pentanomial 3,20,51,24,2",
          .flags = {{"pentanomial", "A,B,C,D,E", "the pairs that scored 0, 1/2, 1, 1 1/2 and 2"},
                    kJsonFlag},
          .run = RateCounts};
}

}  // namespace leitai
