// Statistics of games that were played elsewhere.
#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/commands/commands.h"
#include "cli/output/judged_games.h"
#include "engine/formats/reader.h"
#include "job/games/game_results.h"
#include "job/games/imported_games.h"
#include "job/games/results_json.h"
#include "job/games/results_report.h"
#include "job/kinds/sprt/kind.h"
#include "job/kinds/sprt/plan.h"
#include "job/kinds/sprt/report.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/render.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/remark.h"
#include "job/stats/elo.h"
#include "job/stats/sprt.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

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

const TypedFlag<Pentanomial> kPentanomialFlag(
    {.name = "pentanomial",
     .help = "the pairs that scored 0, 1/2, 1, 1 1/2 and 2",
     .placeholder = "A,B,C,D,E"},
    ParsePentanomial);
const Flag kRecordOperands =
    PathFlag({.name = "files", .help = "PGN, SGF or .psq files", .repeatable = true});

bool AsksForTest(const Arguments& arguments) {
  return std::ranges::any_of(HypothesisFlags(),
                             [&](const Flag& flag) { return arguments.Has(flag); });
}

// Adds the test's figures, if one was asked for. With no counts they are only its expected lengths.
absl::Status AddTest(const Arguments& arguments, const Pentanomial& counts, Json& json,
                     std::string& text) {
  json["llr"] = nullptr;
  if (!AsksForTest(arguments)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::Sprt sprt, ReadHypotheses(arguments));
  const SprtTerms terms = TermsOf(sprt);
  v1::SprtReport report;
  report.set_llr(LogLikelihoodRatio(counts, terms));
  report.set_lower_bound(terms.lower_bound());
  report.set_upper_bound(terms.upper_bound());
  report.set_pairs(PairCount(counts));
  AddSprtJson(sprt, report, json);
  text += "SPRT   " +
          List({report.pairs() > 0 ? LlrText(report) : "", HypothesesWording(sprt)}).English() +
          "\n";
  const double deviation = PairDeviation(counts);
  const auto games = [&](const char* key, double elo) {
    const auto expected = static_cast<int64_t>(std::ceil(2 * ExpectedPairs(terms, elo, deviation)));
    json["expected_games"][key] = expected;
    return fmt::format("{} at {:g}", expected, elo);
  };
  const std::vector<std::string> lengths = {games("at_elo0", terms.elo0),
                                            games("midway", (terms.elo0 + terms.elo1) / 2),
                                            games("at_elo1", terms.elo1)};
  text +=
      fmt::format("Mean games in such a test, by the true difference: {}\n", Join(lengths, ", "));
  if (!terms.normalized)
    text += fmt::format("That takes a pair's score to have a deviation of {:.3g}.\n", deviation);
  return absl::OkStatus();
}

absl::StatusOr<ExitStatus> RateCounts(const Arguments& arguments) {
  Pentanomial counts{};
  std::string text;
  std::optional<v1::EloEstimate> estimate;
  if (arguments.Has(kPentanomialFlag)) {
    counts = arguments.Get(kPentanomialFlag);
    estimate = ToWire(EstimateElo(counts));
    text = fmt::format("Pairs  {}\nElo    {} (95%)\n", PairCount(counts), EloText(*estimate));
    text += estimate->all_pairs_alike()
                ? "Every pair had the same score, which is not enough data for more than a bound.\n"
                : fmt::format("nElo   {} ±{:.1f}\nLOS    {}\n", SignedNumber(estimate->nelo()),
                              estimate->nelo_error(), Percent(estimate->los()));
  }
  Json json = {{"pairs", PairCount(counts)}, {"pentanomial", counts}};
  AddEstimateJson(estimate ? &*estimate : nullptr, json);
  RETURN_IF_ERROR(AddTest(arguments, counts, json, text));
  return PrintResult(arguments, json, text);
}

absl::StatusOr<ExitStatus> RateFiles(const Arguments& arguments) {
  ASSIGN_OR_RETURN(ImportOptions options, ReadImportOptions(arguments));
  std::vector<v1::Remark> warnings;
  absl::Status first_error;
  options.leave_out = [&](const absl::Status& error) {
    first_error.Update(error);
    warnings.push_back(Warning("game_left_out", "left out: {text}", {{"text", MessageOf(error)}}));
  };
  ImportedGames games;
  for (const Given& file : arguments.All(kRecordOperands)) {
    RETURN_IF_ERROR(ReadRecords(file.text, options, [&](const ImportedGame& imported) {
      if (imported.contradicts_board)
        warnings.push_back(Warning("contradicted_result", "{text}; the recorded result counts",
                                   {{"text", ContradictionText(imported)}}));
      return At(imported.place, games.Add(*imported.game, imported.record, imported.board));
    }));
  }
  if (games.count() == 0) RETURN_IF_ERROR(first_error);
  ASSIGN_OR_RETURN(const v1::TournamentReport report, games.Report(warnings));
  Json json = {{"games", games.count()}};
  // Two engines have one Elo difference, as counts of pairs do.
  AddEstimateJson(report.pairings_size() == 1 ? &report.pairings(0).estimate() : nullptr, json);
  AddTournamentJson(report, json);
  Report shown{.outcome = "result"};
  AddTournament(report, "", [](const std::string& name) { return Wording(name); }, shown);
  if (report.pairings_size() > 1) shown.facts.push_back({Say("Games"), Thousands(games.count())});
  std::string text = TerminalReport(shown);
  Pentanomial counts{};
  std::ranges::copy(report.pairings(0).pentanomial(), counts.begin());
  if (AsksForTest(arguments) && report.pairings_size() > 1)
    return BadInput("a test is of two engines, and the files have more");
  RETURN_IF_ERROR(AddTest(arguments, counts, json, text));
  return PrintResult(arguments, json, text, warnings);
}

absl::StatusOr<ExitStatus> Rate(const Arguments& arguments) {
  const bool has_counts = arguments.Has(kPentanomialFlag);
  if (arguments.Has(kRecordOperands) ? has_counts : !has_counts && !AsksForTest(arguments)) {
    return BadInput(
        "give --pentanomial or record files; or only a test's bounds, to learn its length");
  }
  return arguments.Has(kRecordOperands) ? RateFiles(arguments) : RateCounts(arguments);
}

}  // namespace

Command StatsCommand() {
  return {.name = "stats",
          .summary = "Rate counts of pairs or record files, or estimate a test's length",
          .example = "leitai stats --pentanomial 3,20,51,24,2",
          .operands = kRecordOperands,
          .flags = Flags{kPentanomialFlag} + HypothesisFlags() + GameFlags() +
                   Flags{kEncodingFlag, kJsonFlag},
          .run = Rate};
}

}  // namespace leitai
