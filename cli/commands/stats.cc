// Statistics of games that were played elsewhere.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/job/game_flags.h"
#include "cli/output/job_json.h"
#include "cli/output/job_text.h"
#include "cli/output/table.h"
#include "coordinator/jobs/imported_games.h"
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

absl::StatusOr<ExitStatus> RateFiles(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const ImportOptions options, ReadImportOptions(arguments));
  ImportedGames games;
  for (const Given& file : arguments.All("files")) {
    RETURN_IF_ERROR(ReadRecords(file.text, options, [&](const ImportedGame& imported) {
      return At(imported.place, games.Add(*imported.game, imported.record));
    }));
  }
  std::vector<std::string> warnings;
  ASSIGN_OR_RETURN(const v1::TournamentReport report, games.Report(warnings));
  Json json = {{"games", games.count()}};
  // Two engines have one Elo difference, as counts of pairs do.
  AddEstimateJson(report.pairings_size() == 1 ? &report.pairings(0).estimate() : nullptr, json);
  json["llr"] = nullptr;
  AddTournamentJson(report, json);
  return PrintResult(arguments, json,
                     Count(games.count(), "game") + "\n\n" + TournamentText(report, ""), warnings);
}

absl::StatusOr<ExitStatus> Rate(const Arguments& arguments) {
  if (arguments.Has("files") == arguments.Has("pentanomial")) {
    return BadInput("give either --pentanomial or record files");
  }
  return arguments.Has("files") ? RateFiles(arguments) : RateCounts(arguments);
}

}  // namespace

Command StatsCommand() {
  return {
      .name = "stats",
      .summary = "Rate counts of pairs, or the games in record files",
      .example = "leitai stats --pentanomial 3,20,51,24,2",
      .operands = Flag{"files", "FILE", "PGN, SGF or .psq files", true},
      .flags = Flags{{"pentanomial", "A,B,C,D,E", "the pairs that scored 0, 1/2, 1, 1 1/2 and 2"}} +
               GameFlags() + Flags{kJsonFlag},
      .run = Rate};
}

}  // namespace leitai
