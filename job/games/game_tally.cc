#include "job/games/game_tally.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/types.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// Programs report whole milliseconds, which is too coarse for a search shorter than this.
constexpr Duration kMinReportedTime = 10ms;

using ClusterCounts = google::protobuf::RepeatedField<uint64_t>;

void AddToCluster(int cluster, int pair_half_points, ClusterCounts& games,
                  ClusterCounts& half_points) {
  games.Resize(std::max(cluster + 1, games.size()), 0);
  half_points.Resize(games.size(), 0);
  games[cluster] += 2;
  half_points[cluster] += pair_half_points;
}

std::vector<Cluster> ToClusters(const ClusterCounts& games, const ClusterCounts& half_points) {
  std::vector<Cluster> clusters(games.size());
  for (int i = 0; i < games.size(); ++i)
    clusters[i] = {static_cast<int64_t>(games[i]), static_cast<int64_t>(half_points[i])};
  return clusters;
}

uint32_t EngineOn(Side side, const v1::GameRecord& record) {
  return side == kFirst ? record.first() : record.second();
}

}  // namespace

void AddToScore(int half_points, v1::Score& score) {
  if (half_points == 2) score.set_wins(score.wins() + 1);
  if (half_points == 1) score.set_draws(score.draws() + 1);
  if (half_points == 0) score.set_losses(score.losses() + 1);
}

void AddMove(const Figures& figures, std::optional<Duration> time, store::v1::EngineTally& engine) {
  if (figures.depth) {
    engine.set_moves_with_depth(engine.moves_with_depth() + 1);
    engine.set_depth_sum(engine.depth_sum() + *figures.depth);
  }
  if (!time) return;
  engine.set_moves(engine.moves() + 1);
  engine.set_seconds(engine.seconds() + Seconds(*time));
  if (figures.nodes) {
    // A program's last count may be from well before it moved, so it goes with its own time.
    const Duration spent = figures.search_time >= kMinReportedTime ? *figures.search_time : *time;
    engine.set_nodes(engine.nodes() + *figures.nodes);
    engine.set_node_seconds(engine.node_seconds() + Seconds(spent));
  }
}

GameTally::GameTally(const GamePlan& plan) : plan_(plan) {
  for (size_t i = 0; i < plan.setup().engines.size(); ++i) totals_.add_engines();
  for (size_t i = 0; i < plan.matchups().size(); ++i) {
    totals_.add_pairings()->mutable_pentanomial()->Resize(5, 0);
  }
}

bool GameTally::Restore(const std::string& bytes) {
  store::v1::GameTally saved;
  const auto whole = [](const store::v1::PairingTally& pairing) {
    return pairing.pentanomial_size() == 5 &&
           pairing.cluster_games_size() == pairing.cluster_half_points_size() &&
           pairing.opening_games_size() == pairing.opening_half_points_size();
  };
  if (!saved.ParseFromString(bytes) || saved.engines_size() != totals_.engines_size() ||
      saved.pairings_size() != totals_.pairings_size() ||
      !std::ranges::all_of(saved.pairings(), whole)) {
    return false;
  }
  totals_ = std::move(saved);
  return true;
}

absl::Status GameTally::Count(uint64_t unit, const v1::UnitResult& result, bool repeat) {
  absl::Status status;
  uint64_t game_number = unit * result.games_size();
  for (const v1::GameRecord& record : result.games()) {
    ++(*totals_.mutable_endings())[record.reason()];
    CountMoves(record);
    status.Update(CountForfeit(++game_number, record));
    for (const Side side : kSides) CountClock(game_number, record, side);
    if (repeat) continue;
    AddToScore(HalfPoints(FromWire(record.result()), kFirst), *totals_.mutable_first_mover());
    if (!IsForfeit(record.reason()))
      totals_.set_positions(totals_.positions() + record.figures().nanos_size());
  }
  if (repeat) {
    totals_.set_repeats(totals_.repeats() + 1);
  } else if (result.games_size() == 2 && !plan_.matchups().empty()) {
    CountScores(unit, result);
  }
  return status;
}

[[gnu::flatten]] void GameTally::CountMoves(const v1::GameRecord& record) {
  Side mover = FirstToThink(record);
  for (int move = 0; move < record.figures().nanos_size(); ++move, mover = Other(mover)) {
    AddMove(FiguresAt(record.figures(), move), Duration(record.figures().nanos(move)),
            *totals_.mutable_engines(EngineOn(mover, record)));
  }
}

void GameTally::CountClock(uint64_t game_number, const v1::GameRecord& record, Side side) {
  const uint32_t engine = EngineOn(side, record);
  if (!plan_.setup().engines[engine].limits.timed()) return;
  Limits limits = Scaled(plan_.setup().engines[engine].limits,
                         record.has_clock_scale() ? record.clock_scale() : 1);
  store::v1::ClockTally& clock = *totals_.mutable_engines(engine)->mutable_clock();
  Duration used{};
  Duration left{};
  Duration least_left = Duration::max();
  Duration longest{};
  int64_t moves = 0;
  for (int move = FirstToThink(record) == side ? 0 : 1; move < record.figures().nanos_size();
       move += 2) {
    const Duration time(record.figures().nanos(move));
    left = limits.time_for_move() - time;
    least_left = std::min(least_left, left);
    longest = std::max(longest, time);
    used += time;
    ++moves;
    if (limits.clock) limits.clock->Charge(time);
  }
  if (moves > 0 && (clock.moves() == 0 || Seconds(least_left) < clock.least_seconds_left())) {
    clock.set_least_seconds_left(Seconds(least_left));
    clock.set_nearest_miss_game(game_number);
  }
  clock.set_moves(clock.moves() + moves);
  clock.set_longest_move_seconds(std::max(clock.longest_move_seconds(), Seconds(longest)));
  // What a clock has left carries over to the next move, and what a move time has left does not.
  const double given = limits.clock ? Seconds(used + left) : moves * Seconds(*limits.move_time);
  clock.set_seconds_given(clock.seconds_given() + given);
}

absl::Status GameTally::CountForfeit(uint64_t game_number, const v1::GameRecord& record) {
  absl::Status status;
  for (const Side side : kSides) {
    store::v1::EngineTally& engine = *totals_.mutable_engines(EngineOn(side, record));
    if (!IsForfeit(record.reason()) || FromWire(record.result()) == WinFor(side)) {
      if (!IsForfeit(record.reason()) || record.first() != record.second())
        engine.set_forfeits_in_a_row(0);
      continue;
    }
    const std::string what = fmt::format("game {}: {}", game_number, record.detail());
    if (engine.forfeits() == 0) engine.set_first_forfeit(what);
    engine.set_forfeits(engine.forfeits() + 1);
    engine.set_forfeits_in_a_row(engine.forfeits_in_a_row() + 1);
    // A resumed job gets as many games again.
    if (engine.forfeits_in_a_row() % kMaxForfeitsInARow == 0) {
      status = Broken("{} forfeited {} games in a row; {}",
                      plan_.setup().spec.engines(EngineOn(side, record)).name(),
                      engine.forfeits_in_a_row(), what);
    }
  }
  return status;
}

void GameTally::CountScores(uint64_t unit, const v1::UnitResult& result) {
  store::v1::PairingTally& pairing = *totals_.mutable_pairings(plan_.MatchupOf(unit));
  int pair_half_points = 0;
  bool has_chase = false;
  for (const Side side : kSides) {
    // The matchup's engine is first in the first game.
    const Result outcome = FromWire(result.games(side).result());
    AddToScore(HalfPoints(outcome, side), *pairing.mutable_score());
    pair_half_points += HalfPoints(outcome, side);
    const std::string_view chase = plan_.setup().game->type().chase_reason;
    if (chase.empty() || result.games(side).reason() != chase) continue;
    has_chase = true;
    AddToScore(HalfPoints(outcome, side), *pairing.mutable_chase_score());
  }
  if (has_chase) {
    pairing.mutable_chase_pentanomial()->Resize(5, 0);
    ++(*pairing.mutable_chase_pentanomial())[pair_half_points];
  }
  ++(*pairing.mutable_pentanomial())[pair_half_points];
  AddToCluster(plan_.ClusterOf(unit), pair_half_points, *pairing.mutable_cluster_games(),
               *pairing.mutable_cluster_half_points());
  AddToCluster(plan_.OpeningClusterOf(result), pair_half_points, *pairing.mutable_opening_games(),
               *pairing.mutable_opening_half_points());
}

uint64_t GameTally::pairs() const {
  uint64_t games = 0;
  for (const auto& [reason, count] : totals_.endings()) games += count;
  return games / 2;
}

Pentanomial GameTally::PentanomialOf(int matchup) const {
  Pentanomial counts{};
  std::ranges::copy(totals_.pairings(matchup).pentanomial(), counts.begin());
  return counts;
}

std::vector<Cluster> GameTally::ClustersOf(int matchup) const {
  const store::v1::PairingTally& pairing = totals_.pairings(matchup);
  return ToClusters(pairing.cluster_games(), pairing.cluster_half_points());
}

std::optional<std::vector<PairingResults>> GameTally::RatedPairings() const {
  std::vector<PairingResults> pairings;
  for (int i = 0; i < totals_.pairings_size(); ++i) {
    const store::v1::PairingTally& pairing = totals_.pairings(i);
    const uint64_t games =
        std::reduce(pairing.opening_games().begin(), pairing.opening_games().end());
    if (std::cmp_not_equal(games, 2 * PairCount(PentanomialOf(i)))) return std::nullopt;
    const auto [engine, opponent] = plan_.matchups()[i];
    if (games > 0)
      pairings.push_back(
          {engine, opponent, ToClusters(pairing.opening_games(), pairing.opening_half_points())});
  }
  return pairings;
}

}  // namespace leitai
