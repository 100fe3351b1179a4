#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.h"
#include "base/time.h"
#include "cli/output/job_text.h"
#include "cli/output/table.h"
#include "engine/game/types.h"

namespace leitai {
namespace {

constexpr const char* kNotReported = "not reported";
constexpr int kMostPlayersInTables = 64;

uint64_t GamesOf(const v1::Score& score) { return score.wins() + score.draws() + score.losses(); }
double PointsOf(const v1::Score& score) { return score.wins() + score.draws() / 2.0; }

std::string ShareText(const v1::Score& score) {
  return GamesOf(score) == 0 ? "-" : Percent(PointsOf(score) / GamesOf(score));
}

std::string WinsDrawsLosses(const v1::Score& score) {
  return fmt::format("{}-{}-{}", score.wins(), score.draws(), score.losses());
}

std::string IntervalText(const v1::Standing& row) {
  if (row.has_elo_error()) return fmt::format("±{:.1f}", row.elo_error());
  if (row.has_elo_min()) return "> " + SignedNumber(row.elo_min());
  if (row.has_elo_max()) return "< " + SignedNumber(row.elo_max());
  return row.has_elo() ? "bound" : "not enough data";
}

void AddStandings(const v1::TournamentReport& report, Document& document) {
  Table table(
      {">#", "Engine", ">Elo", ">95%", ">Games", ">Score", ">Nodes/s", ">Depth", ">Time/move"});
  bool any_bound = false;
  int rank = 0;
  for (const v1::Standing& row : report.standings()) {
    const bool bound = row.bound() != v1::RATING_BOUND_UNSPECIFIED;
    any_bound = any_bound || bound;
    const char* sign = bound ? "~ " : "";
    std::vector<std::string> cells = {std::to_string(++rank),
                                      row.name(),
                                      row.has_elo() ? sign + SignedNumber(row.elo()) : "-",
                                      IntervalText(row),
                                      std::to_string(GamesOf(row.score())),
                                      ShareText(row.score())};
    std::ranges::move(PaceCells(row), std::back_inserter(cells));
    table.AddRow(std::move(cells));
  }
  document.Add(table);
  if (any_bound) {
    document.Add(
        "~ has no finite rating: some engines scored all or nothing against the rest.\n"
        "Its figure assumes one more, drawn, game in each such pairing.");
  }
  if (std::ranges::any_of(report.standings(), &v1::Standing::searches_too_short))
    document.Add(kShortSearchesNote);
}

Table CrossTable(const v1::TournamentReport& report) {
  const int engines = report.standings_size();
  std::map<std::string, int> place;
  std::vector<std::string> headings = {">#", "Points against"};
  std::vector<std::vector<std::string>> rows;
  for (const v1::Standing& standing : report.standings()) {
    place[standing.name()] = static_cast<int>(rows.size());
    headings.push_back(fmt::format(">{}", rows.size() + 1));
    rows.push_back({std::to_string(rows.size() + 1), standing.name()});
    rows.back().resize(2 + engines, "-");
  }
  for (const v1::Pairing& pairing : report.pairings()) {
    const double points = PointsOf(pairing.score());
    const uint64_t games = GamesOf(pairing.score());
    const int engine = place[pairing.engine()];
    const int opponent = place[pairing.opponent()];
    rows[engine][2 + opponent] = fmt::format("{}/{}", points, games);
    rows[opponent][2 + engine] = fmt::format("{}/{}", games - points, games);
  }
  Table table(headings);
  for (auto& row : rows) table.AddRow(std::move(row));
  return table;
}

Table PairingsTable(const v1::TournamentReport& report) {
  Table table({"Engine", "Opponent", ">W-D-L", ">Pairs (0 to 2)", ">Elo", ">LOS"});
  for (const v1::Pairing& pairing : report.pairings()) {
    const v1::EloEstimate& estimate = pairing.estimate();
    table.AddRow(
        {pairing.engine(), pairing.opponent(), WinsDrawsLosses(pairing.score()),
         fmt::format("{}", fmt::join(pairing.pentanomial(), " ")),
         pairing.has_estimate() ? EloText(estimate) : "-",
         pairing.has_estimate() && !estimate.all_pairs_alike() ? Percent(estimate.los()) : "-"});
  }
  return table;
}

void AddPairings(const v1::TournamentReport& report, Document& document) {
  document.Add(CrossTable(report));
  document.Add(PairingsTable(report));
  if (std::ranges::any_of(report.pairings(),
                          [](const auto& row) { return row.estimate().all_pairs_alike(); }))
    document.Add(
        "Where all pairs had one score, the Elo is only a 95% bound, and after few pairs a loose "
        "one.");
}

}  // namespace

std::vector<std::string> PaceCells(const v1::Standing& standing) {
  const char* no_nps = standing.searches_too_short() ? "too short" : kNotReported;
  return {standing.has_nps() ? ShortNumber(standing.nps()) : no_nps,
          standing.has_mean_depth() ? fmt::format("{:.1f}", standing.mean_depth()) : kNotReported,
          standing.has_seconds_per_move() ? DurationText(FromSeconds(standing.seconds_per_move()))
                                          : kNotReported};
}

std::string EndingsText(const google::protobuf::Map<std::string, uint64_t>& endings,
                        const v1::Score& first_mover, std::string_view first_side) {
  std::vector<std::pair<std::string, uint64_t>> sorted(endings.begin(), endings.end());
  std::ranges::sort(sorted, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  std::vector<std::string> parts;
  parts.reserve(sorted.size());
  uint64_t forfeits = 0;
  for (const auto& [reason, games] : sorted) {
    parts.push_back(fmt::format("{} {}", reason, games));
    if (IsForfeit(reason)) forfeits += games;
  }
  return fmt::format("Endings: {}; {} forfeited\nFirst mover{}: {} ({})", Join(parts, ", "),
                     forfeits == 0 ? "none" : std::to_string(forfeits),
                     first_side.empty() ? "" : fmt::format(" ({})", first_side),
                     ShareText(first_mover), WinsDrawsLosses(first_mover));
}

std::string EloText(const v1::EloEstimate& estimate) {
  if (!estimate.all_pairs_alike()) {
    return fmt::format("{} ±{:.1f}", SignedNumber(estimate.elo()), estimate.elo_error());
  }
  if (!estimate.has_elo_max()) return "> " + SignedNumber(estimate.elo_min());
  if (!estimate.has_elo_min()) return "< " + SignedNumber(estimate.elo_max());
  return fmt::format("{} to {}", SignedNumber(estimate.elo_min()),
                     SignedNumber(estimate.elo_max()));
}

void AddTournament(const v1::TournamentReport& report, std::string_view first_side,
                   Document& document) {
  AddStandings(report, document);
  if (report.standings_size() <= kMostPlayersInTables) {
    AddPairings(report, document);
  } else {
    document.Add("With so many players, only --json lists the pairings.");
  }
  document.Add(EndingsText(report.endings(), report.first_mover(), first_side));
}

}  // namespace leitai
