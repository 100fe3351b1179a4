#include "job/games/game_results.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/time.h"
#include "job/games/game_plan.h"
#include "job/spec/remark.h"
#include "job/stats/elo.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

// In a shorter search, setting up and answering take so much of the time that a slower engine can
// show more nodes a second. A built-in engine has no pipes to pass and no clock to round.
constexpr Duration kMinProgramSearch = 10ms;
constexpr Duration kMinBuiltinSearch = std::chrono::microseconds(50);

void WarnOfOpenings(const GamePlan& plan, const GameTally& tally, v1::Job& job) {
  if (plan.BookSize() == 1 && job.planned_units() > plan.matchups().size()) {
    AddRemark(Warning("one_opening",
                      "the book has one opening, so the result holds for that position alone"),
              job);
  }
  WarnOfRepeats(tally, job);
}

void WarnOfSplitPairs(const GamePlan& plan, const GameTally& tally, v1::Job& job) {
  constexpr int64_t kEnoughPairs = 10;
  for (int i = 0; i < std::ssize(plan.matchups()); ++i) {
    const Pentanomial counts = tally.PentanomialOf(i);
    if (PairCount(counts) < kEnoughPairs || counts[2] * 100 < PairCount(counts) * 95) continue;
    const bool drawn =
        std::cmp_greater(tally.totals().pairings(i).score().draws(), PairCount(counts));
    const auto& engines = plan.setup().spec.engines();
    const RemarkValues values = {{"subject", engines[plan.matchups()[i].engine].name() + " and " +
                                                 engines[plan.matchups()[i].opponent].name()},
                                 {"n", std::to_string(counts[2])},
                                 {"all", std::to_string(PairCount(counts))}};
    AddRemark(drawn ? Warning("split_pairs",
                              "{n} of {all} pairs between {subject} split 1-1: the games may be "
                              "cut too short or the openings too quiet to tell the engines apart",
                              values)
                    : Warning("split_pairs",
                              "{n} of {all} pairs between {subject} split 1-1: the openings may be "
                              "lopsided, or the engines the same",
                              values),
              job);
  }
}

std::string EloWithoutChases(const GameTally& tally, int matchup, bool reversed) {
  Pentanomial rest = tally.PentanomialOf(matchup);
  const auto& chases = tally.totals().pairings(matchup).chase_pentanomial();
  for (int i = 0; i < std::min<int>(chases.size(), rest.size()); ++i)
    rest[i] -= static_cast<int64_t>(chases[i]);
  if (reversed) std::ranges::reverse(rest);
  if (PairCount(rest) == 0) return "no pair is without such a game";
  const EloEstimate estimate = EstimateElo(rest);
  const std::string pairs = Count(PairCount(rest), "pair");
  if (!estimate.all_pairs_alike) {
    return fmt::format("in the {} without such a game its Elo is {:+.1f} ±{:.1f}", pairs,
                       estimate.elo, estimate.elo_error);
  }
  return fmt::format("in each of the {} without such a game it scored {:g} of 2", pairs,
                     (std::ranges::max_element(rest) - rest.begin()) / 2.0);
}

// An engine that shares the referee's rules sees such a loss coming, so it is seldom the only one
// to suffer it.
void WarnOfChases(const GamePlan& plan, const GameTally& tally, v1::Job& job) {
  constexpr uint64_t kOneSided = 4;
  for (int i = 0; i < std::ssize(plan.matchups()); ++i) {
    const v1::Score& chases = tally.totals().pairings(i).chase_score();
    const bool reversed = chases.wins() > chases.losses();
    const uint64_t lost = std::max(chases.wins(), chases.losses());
    const uint64_t won = std::min(chases.wins(), chases.losses());
    if (lost < kOneSided * (won + 1)) continue;
    auto [loser, winner] = plan.matchups()[i];
    if (reversed) std::swap(loser, winner);
    AddRemark(Warning("chase_rulings",
                      "{subject} lost {games} to {text} by rulings on a chase, and won {won}, so "
                      "its rules may differ from the job's; {rest}",
                      {{"subject", plan.setup().spec.engines(loser).name()},
                       {"games", Count(lost, "game")},
                       {"text", plan.setup().spec.engines(winner).name()},
                       {"won", std::to_string(won)},
                       {"rest", EloWithoutChases(tally, i, reversed)}}),
              job);
  }
}

}  // namespace

void AddScores(const v1::Score& more, bool reversed, v1::Score& total) {
  total.set_wins(total.wins() + (reversed ? more.losses() : more.wins()));
  total.set_draws(total.draws() + more.draws());
  total.set_losses(total.losses() + (reversed ? more.wins() : more.losses()));
}

v1::Standing StandingOf(const std::string& name, const std::string& version,
                        const store::v1::EngineTally& totals, bool is_builtin) {
  v1::Standing standing;
  standing.set_name(name);
  standing.set_version(version);
  standing.set_forfeits(totals.forfeits());
  if (totals.moves() > 0) standing.set_seconds_per_move(totals.seconds() / totals.moves());
  if (totals.node_seconds() > 0) {
    const Duration shortest = is_builtin ? kMinBuiltinSearch : kMinProgramSearch;
    standing.set_searches_too_short(totals.node_seconds() < totals.moves() * Seconds(shortest));
    if (!standing.searches_too_short()) standing.set_nps(totals.nodes() / totals.node_seconds());
  }
  if (totals.moves_with_depth() > 0) {
    standing.set_mean_depth(totals.depth_sum() / totals.moves_with_depth());
  }
  if (const store::v1::ClockTally& clock = totals.clock();
      clock.seconds_given() > 0 && clock.moves() == totals.moves()) {
    standing.set_clock_used(totals.seconds() / clock.seconds_given());
    standing.set_longest_move_seconds(clock.longest_move_seconds());
    standing.set_least_seconds_left(clock.least_seconds_left());
    standing.set_nearest_miss_game(clock.nearest_miss_game());
  }
  return standing;
}

v1::EloEstimate ToWire(const EloEstimate& estimate) {
  v1::EloEstimate message;
  if (!estimate.all_pairs_alike) {
    message.set_elo(estimate.elo);
    message.set_elo_error(estimate.elo_error);
    message.set_nelo(estimate.nelo);
    message.set_nelo_error(estimate.nelo_error);
    message.set_los(estimate.los);
  }
  message.set_all_pairs_alike(estimate.all_pairs_alike);
  if (estimate.elo_min) message.set_elo_min(*estimate.elo_min);
  if (estimate.elo_max) message.set_elo_max(*estimate.elo_max);
  return message;
}

void RateStandings(const std::vector<std::optional<Rating>>& ratings,
                   v1::TournamentReport& report) {
  for (int i = 0; i < std::ssize(ratings); ++i) {
    const std::optional<Rating>& rating = ratings[i];
    if (!rating) continue;
    v1::Standing& standing = *report.mutable_standings(i);
    standing.set_elo(rating->elo);
    if (rating->bound == Rating::Bound::kNone) standing.set_elo_error(rating->error);
    if (rating->bound == Rating::Bound::kLower) standing.set_elo_min(rating->elo - rating->error);
    if (rating->bound == Rating::Bound::kUpper) standing.set_elo_max(rating->elo + rating->error);
    // The two enumerations have the same order.
    standing.set_bound(static_cast<v1::RatingBound>(rating->bound));
  }
  // Ratings that differ only by rounding keep their order.
  const auto rank = [](const v1::Standing* row) {
    return std::pair(row->has_elo(), std::round(row->elo() * 1e6));
  };
  auto& standings = *report.mutable_standings();
  std::stable_sort(standings.pointer_begin(), standings.pointer_end(),
                   [&](const v1::Standing* a, const v1::Standing* b) { return rank(a) > rank(b); });
}

EloEstimate EstimateMatchup(const GamePlan& plan, const GameTally& tally, int matchup) {
  const Pentanomial counts = tally.PentanomialOf(matchup);
  const bool reused = plan.BookSize() > 1 && std::cmp_greater(PairCount(counts), *plan.BookSize());
  return reused ? EstimateElo(counts, tally.ClustersOf(matchup)) : EstimateElo(counts);
}

v1::TournamentReport ReportPairs(const GamePlan& plan, const GameTally& tally,
                                 std::optional<int> anchor) {
  const store::v1::GameTally& totals = tally.totals();
  const auto& engines = plan.setup().spec.engines();
  v1::TournamentReport report;
  for (int i = 0; i < engines.size(); ++i) {
    *report.add_standings() = StandingOf(engines[i].name(), engines[i].version(), totals.engines(i),
                                         !engines[i].has_program());
  }
  std::vector<PairingResults> results;
  for (int i = 0; i < totals.pairings_size(); ++i) {
    const auto [engine, opponent] = plan.matchups()[i];
    v1::Pairing& pairing = *report.add_pairings();
    pairing.set_engine(engines[engine].name());
    pairing.set_opponent(engines[opponent].name());
    *pairing.mutable_score() = totals.pairings(i).score();
    *pairing.mutable_pentanomial() = totals.pairings(i).pentanomial();
    AddScores(pairing.score(), false, *report.mutable_standings(engine)->mutable_score());
    AddScores(pairing.score(), true, *report.mutable_standings(opponent)->mutable_score());
    results.push_back({engine, opponent, tally.ClustersOf(i)});
    if (PairCount(tally.PentanomialOf(i)) > 0)
      *pairing.mutable_estimate() = ToWire(EstimateMatchup(plan, tally, i));
  }
  RateStandings(FitRatings(engines.size(), results, anchor), report);
  *report.mutable_endings() = totals.endings();
  *report.mutable_first_mover() = totals.first_mover();
  report.set_repeats(totals.repeats());
  return report;
}

void DescribeGameProgress(const GamePlan& plan, const GameTally& tally, v1::Job& job) {
  job.set_games(2 * job.units());
  job.set_planned_games(2 * job.planned_units());
  WarnOfOpenings(plan, tally, job);
  WarnOfSplitPairs(plan, tally, job);
  WarnOfChases(plan, tally, job);
  WarnOfForfeits(plan, tally, job);
}

void WarnOfRepeats(const GameTally& tally, v1::Job& job) {
  const uint64_t repeats = tally.totals().repeats();
  if (repeats == 0) return;
  AddRemark(Warning("repeats",
                    "{n} of {all} pairs were repeats of an earlier pair, move for move, and are "
                    "left out of the statistics; use more openings",
                    {{"n", std::to_string(repeats)}, {"all", std::to_string(job.units())}}),
            job);
}

void WarnOfForfeits(const GamePlan& plan, const GameTally& tally, v1::Job& job) {
  for (int i = 0; i < tally.totals().engines_size(); ++i) {
    const store::v1::EngineTally& engine = tally.totals().engines(i);
    if (engine.forfeits() == 0) continue;
    AddRemark(Warning("forfeits", "{subject} forfeited {games}, first in {text}",
                      {{"subject", plan.setup().spec.engines(i).name()},
                       {"games", Count(engine.forfeits(), "game")},
                       {"text", engine.first_forfeit()}}),
              job);
  }
}

}  // namespace leitai
