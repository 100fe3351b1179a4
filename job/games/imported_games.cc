#include "job/games/imported_games.h"

#include <algorithm>
#include <memory>
#include <span>

#include "base/random.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/games/game_results.h"
#include "job/games/game_tally.h"
#include "job/spec/remark.h"
#include "job/spec/version.h"
#include "job/stats/elo.h"
#include "job/stats/ratings.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

void AddTally(const store::v1::EngineTally& more, store::v1::EngineTally& total) {
  total.set_moves(total.moves() + more.moves());
  total.set_seconds(total.seconds() + more.seconds());
  total.set_moves_with_depth(total.moves_with_depth() + more.moves_with_depth());
  total.set_depth_sum(total.depth_sum() + more.depth_sum());
  total.set_nodes(total.nodes() + more.nodes());
  total.set_node_seconds(total.node_seconds() + more.node_seconds());
  total.set_forfeits(total.forfeits() + more.forfeits());
}

}  // namespace

absl::Status ImportedGames::Add(const Game& game, const Record& record, const Outcome& board) {
  const auto unnamed = [](const std::string& name) { return name.empty() || name == "?"; };
  const bool is_self_play = record.players[kFirst] == record.players[kSecond] &&
                            (!IsVersionId(record.versions[kFirst].id) ||
                             (record.versions[kFirst].id == record.versions[kSecond].id &&
                              record.versions[kFirst].limits == record.versions[kSecond].limits));
  if (record.result == Result::kOngoing || is_self_play ||
      std::ranges::any_of(record.players, unnamed)) {
    ++unrated_;
    return absl::OkStatus();
  }
  if (count_++ == 0) title_ = game.type().name;
  if (title_ != game.type().name)
    return BadInput("this is {}, and earlier games are {}", game.type().name, title_);
  ASSIGN_OR_RETURN(const auto players, players_.Add(record));
  for (const Side side : kSides) {
    engines_.resize(std::max<size_t>(engines_.size(), players[side] + 1));
    if (IsForfeit(record.reason) && HalfPoints(record.result, side) == 0) {
      engines_[players[side]].set_forfeits(engines_[players[side]].forfeits() + 1);
    }
  }
  ++(*report_.mutable_endings())[record.reason.empty() ? "unknown" : record.reason];

  ASSIGN_OR_RETURN(const std::unique_ptr<Position> start, game.Start(record.fen));
  Side mover = start->turn();
  std::string opening = record.fen;
  std::string moves = record.fen;
  bool has_figures = false;
  for (const RecordedMove& move : record.moves) {
    AppendWord(moves, move.text);
    if (move.from_opening) AppendWord(opening, move.text);
    AddMove(move.figures, move.time, engines_[players[mover]]);
    has_figures = has_figures || move.figures.depth > 0 || move.figures.score.value_or(0) != 0;
    mover = Other(mover);
  }
  // Converters give all games the same few moves, and a forfeit cuts a game short anywhere.
  const bool moves_tell = !record.moves.empty() && !IsForfeit(record.reason) &&
                          (board.result == record.result || has_figures);
  AppendWord(moves, ResultText(record.result));
  games_.push_back({players[kFirst], players[kSecond], record.result,
                    opening.empty() ? 0 : Fingerprint(opening),
                    moves_tell ? Fingerprint(moves) : 0});
  return absl::OkStatus();
}

int64_t ImportedGames::CountGames(const std::vector<int>& players_by_number) {
  // By first, second and opening.
  std::multimap<std::tuple<int, int, uint64_t>, Played> waiting;
  for (Played played : games_) {
    played.first = players_by_number[played.first];
    played.second = players_by_number[played.second];
    const std::tuple wanted = {played.second, played.first, played.opening};
    if (const auto other = waiting.lower_bound(wanted);
        other != waiting.end() && other->first == wanted) {
      AddSample({waiting.extract(other).mapped(), played});
    } else {
      waiting.emplace(std::tuple(played.first, played.second, played.opening), played);
    }
  }
  for (const auto& [key, game] : waiting) AddSample({game});
  return std::ssize(waiting);
}

void ImportedGames::AddSample(const std::vector<Played>& games) {
  const auto [engine, opponent] = std::minmax(games[0].first, games[0].second);
  uint64_t content = 0;
  for (const Played& game : games)
    content += DeriveSeed(game.moves, game.first * ImportedPlayers::kMaxPlayers + game.second);
  if (std::ranges::all_of(games, &Played::moves) && !samples_seen_.insert(content).second) {
    report_.set_repeats(report_.repeats() + 1);
    return;
  }
  Tally& tally = tallies_[{engine, opponent}];
  const uint64_t opening = games[0].opening;
  const uint64_t number =
      opening == 0 ? next_opening_number_
                   : opening_numbers_.try_emplace(opening, next_opening_number_).first->second;
  if (number == next_opening_number_) ++next_opening_number_;
  if (opening != 0 && !tally.openings.insert(opening).second) tally.reuses_openings = true;
  Cluster& cluster = tally.clusters[static_cast<int>(number % kMaxClusters)];
  int half_points = 0;
  for (const Played& game : games) {
    const int gained = HalfPoints(game.result, game.first == engine ? kFirst : kSecond);
    AddToScore(gained, tally.score);
    AddToScore(HalfPoints(game.result, kFirst), *report_.mutable_first_mover());
    half_points += gained;
  }
  cluster.games += std::ssize(games);
  cluster.half_points += half_points;
  ++(games.size() == 2 ? tally.pairs[half_points] : tally.singles);
}

v1::EloEstimate ImportedGames::EstimateOf(const Tally& tally, std::span<const Cluster> clusters) {
  if (tally.singles == 0) {
    return ToWire(tally.reuses_openings ? EstimateElo(tally.pairs, clusters)
                                        : EstimateElo(tally.pairs));
  }
  // Each game is a sample, and the clusters hold together those that are not independent.
  const auto games = [](uint64_t count) { return static_cast<int64_t>(count); };
  EloEstimate estimate = EstimateElo(
      {games(tally.score.losses()), 0, games(tally.score.draws()), 0, games(tally.score.wins())},
      clusters);
  // Normalized Elo is by the game, and the formula took each game for two.
  estimate.nelo *= std::numbers::sqrt2;
  estimate.nelo_error *= std::numbers::sqrt2;
  return ToWire(estimate);
}

absl::StatusOr<v1::TournamentReport> ImportedGames::Report(std::vector<v1::Remark>& warnings) {
  if (count_ == 0)
    return BadInput("no game has both a result and two players with different names");
  std::vector<int> players_by_number;
  const std::vector<ImportedPlayers::Player> known = players_.Resolve(players_by_number);
  const int64_t unpaired = CountGames(players_by_number);
  std::vector<store::v1::EngineTally> totals(known.size());
  for (size_t number = 0; number < engines_.size(); ++number)
    AddTally(engines_[number], totals[players_by_number[number]]);
  for (size_t i = 0; i < known.size(); ++i)
    *report_.add_standings() =
        StandingOf(known[i].name, known[i].version, totals[i], /*is_builtin=*/false);
  std::vector<PairingResults> results;
  for (const auto& [players, tally] : tallies_) {
    v1::Pairing& pairing = *report_.add_pairings();
    pairing.set_engine(known[players.first].name);
    pairing.set_opponent(known[players.second].name);
    *pairing.mutable_score() = tally.score;
    pairing.mutable_pentanomial()->Assign(tally.pairs.begin(), tally.pairs.end());
    PairingResults& result = results.emplace_back(PairingResults{players.first, players.second});
    for (const auto& [number, cluster] : tally.clusters) {
      result.cluster_numbers.push_back(number);
      result.clusters.push_back(cluster);
    }
    *pairing.mutable_estimate() = EstimateOf(tally, result.clusters);
    AddScores(tally.score, false, *report_.mutable_standings(players.first)->mutable_score());
    AddScores(tally.score, true, *report_.mutable_standings(players.second)->mutable_score());
  }
  RateStandings(FitRatings(static_cast<int>(known.size()), results), report_);
  Warn(unpaired, warnings);
  return std::move(report_);
}

void ImportedGames::Warn(int64_t unpaired, std::vector<v1::Remark>& warnings) const {
  std::vector<std::string> outsiders;
  for (const v1::Standing& standing : report_.standings()) {
    if (!standing.has_elo()) outsiders.push_back(standing.name());
  }
  if (!outsiders.empty()) {
    warnings.push_back(Warning(
        "unconnected",
        "no games connect {players} to the largest group, which alone is rated: {text}",
        {{"players", Count(std::ssize(outsiders), "player")}, {"text", Join(outsiders, ", ")}}));
  }
  if (unrated_ > 0) {
    warnings.push_back(Warning("unrated_games",
                               "{games} left out, for lack of a result or of two different names",
                               {{"games", Count(unrated_, "game")}}));
  }
  if (unpaired > 0) {
    warnings.push_back(Warning("unpaired_games",
                               "{games} without a return game, and so in no count of pairs",
                               {{"games", Count(unpaired, "game")}}));
  }
  if (report_.repeats() > 0) {
    warnings.push_back(Warning("repeats",
                               "{repeats} of an earlier pair or game, move for move, left out",
                               {{"repeats", Count(report_.repeats(), "repeat")}}));
  }
}

}  // namespace leitai
