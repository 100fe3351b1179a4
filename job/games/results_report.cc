#include "job/games/results_report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/time.h"
#include "fmt/ranges.h"
#include "job/games/game_results.h"
#include "job/games/standing_report.h"
#include "job/report/figures.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

// With more, only the ratings are shown.
constexpr int kMaxPlayersInTables = 64;

v1::Pairing Reversed(const v1::Pairing& pairing) {
  v1::Pairing other;
  other.set_engine(pairing.opponent());
  other.set_opponent(pairing.engine());
  AddScores(pairing.score(), true, *other.mutable_score());
  other.mutable_pentanomial()->Add(pairing.pentanomial().rbegin(), pairing.pentanomial().rend());
  if (!pairing.has_estimate()) return other;
  const v1::EloEstimate& before = pairing.estimate();
  v1::EloEstimate& estimate = *other.mutable_estimate();
  estimate.set_all_pairs_alike(before.all_pairs_alike());
  estimate.set_elo(-before.elo());
  estimate.set_elo_error(before.elo_error());
  estimate.set_los(1 - before.los());
  if (before.has_elo_max()) estimate.set_elo_min(-before.elo_max());
  if (before.has_elo_min()) estimate.set_elo_max(-before.elo_min());
  return other;
}

// Whether the whole 95% interval is above 0.
bool IsAhead(const v1::Pairing& pairing) {
  const v1::EloEstimate& estimate = pairing.estimate();
  return estimate.all_pairs_alike() ? estimate.elo_min() > 0
                                    : estimate.elo() > estimate.elo_error();
}

// Those that its own games show it to be stronger than.
std::set<std::string> BeatenBy(const v1::TournamentReport& results, const std::string& name) {
  std::set<std::string> beaten;
  for (const v1::Pairing& pairing : results.pairings()) {
    if (pairing.engine() == name && IsAhead(pairing)) beaten.insert(pairing.opponent());
    if (pairing.opponent() == name && IsAhead(Reversed(pairing))) beaten.insert(pairing.engine());
  }
  return beaten;
}

// Whether their ratings' intervals do not meet.
bool IsRatedAbove(const v1::Standing& one, const v1::Standing& other) {
  if (!(one.has_elo_error() || one.has_elo_min()) ||
      !(other.has_elo_error() || other.has_elo_max()))
    return false;
  return (one.has_elo_min() ? one.elo_min() : one.elo() - one.elo_error()) >
         (other.has_elo_max() ? other.elo_max() : other.elo() + other.elo_error());
}

Section StrengthAgainstSpeed(std::span<const v1::Standing> standings) {
  Section section{Say("Strength against speed")};
  const auto add = [&](const Wording& title, const char* format,
                       double (v1::Standing::*figure)() const) {
    Chart chart{.title = List({"Elo", title}, " / "),
                .series = {{"Elo"}},
                .x = {.title = title, .format = format, .is_logarithmic = true},
                .y = {.title = "Elo", .format = "signed"}};
    for (const v1::Standing& row : standings) {
      if (!row.has_elo() || (row.*figure)() <= 0) continue;
      chart.series[0].points.push_back(
          {.x = (row.*figure)(),
           .y = row.elo(),
           .y_error = row.elo_error(),
           .label = List({fmt::format("#{}", &row - standings.data() + 1), Caveat(row)}, " "),
           .tip = row.name() + ": " + RatingText(row)});
    }
    if (chart.series[0].points.size() > 1) section.charts.push_back(std::move(chart));
  };
  add(Say("Time/move"), "time", &v1::Standing::seconds_per_move);
  add(Say("Nodes/s"), "short", &v1::Standing::nps);
  return section;
}

Section Ratings(std::span<const v1::Standing> standings, const Report& report) {
  Table table{{Numbers("#"),
               {Say("Engine")},
               Numbers("Elo"),
               Numbers("95%"),
               Numbers(Say("Games")),
               Numbers(Say("Score"))}};
  std::ranges::move(PaceColumns(), std::back_inserter(table.columns));
  for (const v1::Standing& row : standings) {
    table.rows.push_back({std::to_string(table.rows.size() + 1), NameCell(report, row.name()),
                          Styled("strong", RatingText(row)), IntervalText(row),
                          Thousands(GamesOf(row.score())), ShareText(row.score())});
    std::ranges::move(PaceCells(row), std::back_inserter(table.rows.back()));
  }
  Section section{Say("Ratings"), {table}};
  if (std::ranges::any_of(standings, [](const v1::Standing& row) {
        return row.bound() != v1::RATING_BOUND_UNSPECIFIED;
      })) {
    section.blocks.emplace_back(
        Say("~ has no finite rating, since some engines scored all or nothing against the rest. "
            "Its figure assumes one more, drawn, game in each such pairing."));
  }
  ExplainShortSearches(standings, section);
  if (standings.size() <= kMaxPlayersInTables) section.charts.push_back(RatingsChart(standings));
  return section;
}

Section CrossTable(const v1::TournamentReport& results, const Report& report) {
  Table table{{Numbers("#"), {Say("Points against")}}};
  std::map<std::string, size_t> places;
  for (const v1::Standing& standing : results.standings()) {
    places[standing.name()] = table.rows.size();
    const std::string rank = std::to_string(table.rows.size() + 1);
    table.columns.push_back(Numbers(rank));
    table.rows.push_back({rank, Styled("name", standing.name())});
    table.rows.back().resize(2 + results.standings_size(), "-");
  }
  for (const v1::Pairing& pairing : results.pairings()) {
    for (const v1::Pairing& side : {pairing, Reversed(pairing)}) {
      const v1::Score& score = side.score();
      const char* lead = score.wins() > score.losses()   ? "points ahead"
                         : score.wins() < score.losses() ? "points behind"
                                                         : "points";
      table.rows[places[side.engine()]][2 + places[side.opponent()]] =
          Styled(lead, LinkedToGames(report.job,
                                     {{"engine", side.engine()}, {"opponent", side.opponent()}},
                                     fmt::format("{}/{}", PointsOf(score), GamesOf(score))));
    }
  }
  return {Say("Cross table"), {table}};
}

Section Pairings(const v1::TournamentReport& results) {
  Table table{{{Say("Engine")},
               {Say("Opponent")},
               Numbers(Say("W-D-L")),
               Numbers(Say("Pairs (0 to 2)")),
               Numbers("Elo"),
               Numbers("LOS")}};
  bool has_bound = false;
  for (const v1::Pairing& pairing : results.pairings()) {
    const v1::EloEstimate& estimate = pairing.estimate();
    has_bound = has_bound || estimate.all_pairs_alike();
    table.rows.push_back(
        {Styled("name", pairing.engine()), Styled("name", pairing.opponent()),
         WinsDrawsLosses(pairing.score()), fmt::format("{}", fmt::join(pairing.pentanomial(), " ")),
         pairing.has_estimate() ? EloText(estimate) : "",
         pairing.has_estimate() && !estimate.all_pairs_alike() ? Percent(estimate.los()) : ""});
  }
  Section section{Say("Pairings"), {table}};
  if (has_bound) {
    section.blocks.emplace_back(
        Say("Where all pairs had one score, the Elo is only a 95% bound, and after few pairs a "
            "loose one."));
  }
  return section;
}

void AddMatch(const v1::Pairing& played, const std::function<Wording(const std::string&)>& name_of,
              Report& report) {
  const v1::Pairing pairing =
      played.score().wins() < played.score().losses() ? Reversed(played) : played;
  const std::vector<std::pair<std::string, Wording>> names = {{"a", name_of(pairing.engine())},
                                                              {"b", name_of(pairing.opponent())}};
  report.answer = IsAhead(pairing) ? Say("{a} is stronger than {b}", names)
                                   : Say("{a} and {b} cannot be told apart", names);
  const v1::EloEstimate& estimate = pairing.estimate();
  if (pairing.has_estimate()) {
    const std::vector<std::pair<std::string, Wording>> values = {{"elo", EloText(estimate)},
                                                                 {"engine", pairing.engine()}};
    report.facts.push_back(
        {"Elo",
         List({Say("{elo} (95%) for {engine}", values),
               estimate.all_pairs_alike() ? Say("only a bound, since every pair had the same score")
                                          : "LOS " + Percent(estimate.los())},
              "; ")});
  }
  report.facts.push_back(GamesFact(pairing));
}

Wording Leader(const v1::TournamentReport& results,
               const std::function<Wording(const std::string&)>& name_of) {
  constexpr size_t kMaxNamed = 3;
  const v1::Standing& best = results.standings(0);
  const std::set<std::string> beaten = BeatenBy(results, best.name());
  std::vector<Wording> rivals;
  for (const v1::Standing& other : results.standings()) {
    if (&other != &best && !beaten.contains(other.name()) && !IsRatedAbove(best, other))
      rivals.emplace_back(other.name());
  }
  if (rivals.empty()) return Say("{a} is the strongest", {{"a", name_of(best.name())}});
  return Say("{a} leads, but cannot be told apart from {others}",
             {{"a", name_of(best.name())},
              {"others",
               rivals.size() > kMaxNamed ? Amount(rivals.size(), "engine") : List(rivals, "; ")}});
}

}  // namespace

std::string EloText(const v1::EloEstimate& estimate) {
  if (!estimate.all_pairs_alike()) {
    return fmt::format("{} ±{:.1f}", SignedNumber(estimate.elo()), estimate.elo_error());
  }
  if (!estimate.has_elo_max()) return "> " + SignedNumber(estimate.elo_min());
  if (!estimate.has_elo_min()) return "< " + SignedNumber(estimate.elo_max());
  return fmt::format("{} to {}", SignedNumber(estimate.elo_min()),
                     SignedNumber(estimate.elo_max()));
}

Fact GamesFact(const v1::Pairing& pairing) {
  const v1::Score& score = pairing.score();
  return {Say("Games"), Say("{games}: {wins} won, {draws} drawn, {losses} lost; pairs {pairs}",
                            {{"games", Thousands(GamesOf(score))},
                             {"wins", Thousands(score.wins())},
                             {"draws", Thousands(score.draws())},
                             {"losses", Thousands(score.losses())},
                             {"pairs", fmt::format("{}", fmt::join(pairing.pentanomial(), " "))}})};
}

void AddEndings(const google::protobuf::Map<std::string, uint64_t>& endings,
                const v1::Score& first_mover, const std::string& first_side, Report& report) {
  std::vector<std::pair<std::string, uint64_t>> sorted(endings.begin(), endings.end());
  std::ranges::sort(sorted, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  std::vector<Wording> counts;
  for (const auto& [reason, games] : sorted)
    counts.push_back(List(
        {LinkedToGames(report.job, {{"reason", reason}}, Word(reason)), Thousands(games)}, " "));
  report.facts.push_back({Say("Endings"), List(counts)});
  if (GamesOf(first_mover) == 0) return;
  report.facts.push_back(
      {Say("Sides"), Say("{side} scored {score} ({record})",
                         {{"side", first_side.empty() ? Say("the first mover") : Word(first_side)},
                          {"score", ShareText(first_mover)},
                          {"record", WinsDrawsLosses(first_mover)}})});
}

void AddPace(std::span<const v1::Standing> standings, Report& report) {
  Table table{{{Say("Engine")}}};
  std::ranges::move(PaceColumns(), std::back_inserter(table.columns));
  for (const v1::Standing& row : standings) {
    table.rows.push_back({NameCell(report, row.name())});
    std::ranges::move(PaceCells(row), std::back_inserter(table.rows.back()));
  }
  if (table.WithoutEmptyColumns().columns.size() == 1) return;
  ExplainShortSearches(standings, report.sections.emplace_back(Section{Say("Speed"), {table}}));
}

void AddClocks(std::span<const v1::Standing> standings, Report& report) {
  Table table{{{Say("Engine")},
               Numbers(Say("Time used")),
               Numbers(Say("Longest move")),
               {Say("Nearest miss")}}};
  for (const v1::Standing& row : standings) {
    if (!row.has_clock_used()) continue;
    const std::vector<std::pair<std::string, Wording>> values = {
        {"time", DurationText(FromSeconds(std::abs(row.least_seconds_left())))},
        {"game", Thousands(row.nearest_miss_game())}};
    table.rows.push_back({NameCell(report, row.name()), Percent(row.clock_used()),
                          DurationText(FromSeconds(row.longest_move_seconds())),
                          LinkedToGame(report.job, row.nearest_miss_game(), std::nullopt,
                                       row.least_seconds_left() < 0
                                           ? Say("{time} into the margin, in game {game}", values)
                                           : Say("{time} left, in game {game}", values))});
  }
  if (!table.rows.empty()) report.sections.push_back({Say("Clocks"), {table}});
}

void AddTournament(const v1::TournamentReport& results, const std::string& first_side,
                   const std::function<Wording(const std::string&)>& name_of, Report& report) {
  const std::vector standings(results.standings().begin(), results.standings().end());
  if (standings.size() == 2 && results.pairings_size() == 1) {
    AddMatch(results.pairings(0), name_of, report);
    AddPace(standings, report);
  } else {
    report.answer = Leader(results, name_of);
    report.sections.push_back(Ratings(standings, report));
    if (standings.size() > kMaxPlayersInTables) {
      report.sections.back().blocks.emplace_back(
          Say("With so many players, only --json lists the pairings."));
    } else {
      // A gauntlet's would be one row and one column.
      if (std::cmp_greater_equal(results.pairings_size(), standings.size()))
        report.sections.push_back(CrossTable(results, report));
      report.sections.push_back(Pairings(results));
      if (Section speed = StrengthAgainstSpeed(standings); !speed.charts.empty())
        report.sections.push_back(std::move(speed));
    }
  }
  AddClocks(standings, report);
  AddEndings(results.endings(), results.first_mover(), first_side, report);
}

Extent GamesExtent(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_FINISHED) return {Amount(job.games(), "game"), job.games()};
  return {Say("{n} of {all}",
              {{"n", Thousands(job.games())}, {"all", Amount(job.planned_games(), "game")}}),
          job.games(), job.planned_games() - std::min(job.games(), job.planned_games())};
}

}  // namespace leitai
