#include "job/ratings/rating_lists.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "job/games/game_results.h"
#include "job/ratings/suggestions.h"
#include "job/spec/remark.h"
#include "job/stats/player_groups.h"
#include "job/versions/commit_range.h"
#include "job/versions/limit_flags.h"

namespace leitai {
namespace {

std::string RefereeText(const v1::JobSpec& spec) {
  const v1::Adjudication& rules = spec.adjudication();
  std::string text;
  if (rules.max_plies() > 0) AppendWord(text, fmt::format("--max-plies {}", rules.max_plies()));
  if (rules.resign_moves() > 0)
    AppendWord(text, fmt::format("--resign-score {} --resign-moves {}", rules.resign_score(),
                                 rules.resign_moves()));
  if (rules.draw_moves() > 0)
    AppendWord(text, fmt::format("--draw-score {} --draw-moves {} --draw-after {}",
                                 rules.draw_score(), rules.draw_moves(), rules.draw_after()));
  if (spec.timing().scale_clock()) AppendWord(text, "--scale-clock");
  return text;
}

v1::RatingList ConditionsOf(const v1::JobSpec& spec) {
  v1::RatingList list;
  list.set_game(spec.game());
  *list.mutable_rules() = spec.rules();
  list.set_rules_version(spec.rules_version());
  const v1::Openings& openings = spec.openings();
  if (openings.has_book())
    list.set_book(openings.book().name().empty() ? "book" : openings.book().name());
  list.set_opening_plies(openings.has_book() ? openings.book().cut_to_plies()
                                             : openings.generated().plies());
  list.set_referee(RefereeText(spec));
  return list;
}

std::string KeyOfConditions(const v1::RatingList& list) {
  std::string key = fmt::format("{}\n{}\n{}\n{}\n{}", list.game(), list.rules_version(),
                                list.book(), list.opening_plies(), list.referee());
  for (const auto& [name, value] :
       std::map<std::string, std::string>(list.rules().begin(), list.rules().end()))
    key += fmt::format("\n{}={}", name, value);
  return key;
}

// A list outlasts what `main` or `HEAD` meant when a job was made.
std::string WithCommitForRef(std::string name, const std::string& commit) {
  const size_t ref = name.find(",ref=");
  if (ref == std::string::npos) return name;
  return name.erase(ref, name.find(',', ref + 1) - ref) + CommitSuffix(commit);
}

// Jobs name their engines only to tell them apart among themselves, so players may share a name.
void MakeNamesUnique(v1::RatingList& list) {
  const auto add_where_shared = [&](const auto& part_of) {
    std::map<std::string, std::set<std::string>> parts;
    for (const v1::RatedPlayer& player : list.players())
      parts[player.standing().name()].insert(part_of(player));
    for (v1::RatedPlayer& player : *list.mutable_players()) {
      if (parts[player.standing().name()].size() > 1)
        player.mutable_standing()->mutable_name()->append(part_of(player));
    }
  };
  add_where_shared([](const v1::RatedPlayer& player) {
    return player.commit().empty() ? "" : CommitSuffix(player.commit());
  });
  add_where_shared(
      [](const v1::RatedPlayer& player) { return "#" + player.standing().version().substr(0, 7); });
  add_where_shared([](const v1::RatedPlayer& player) {
    return player.limits().empty() ? "" : "," + player.limits();
  });
}

absl::StatusOr<std::optional<int>> FindAnchorIn(const v1::RatingList& list,
                                                const std::string& anchor) {
  constexpr size_t kShortestHash = 4;
  std::vector<int> found;
  for (int i = 0; i < list.players_size() && !anchor.empty(); ++i) {
    const v1::RatedPlayer& player = list.players(i);
    const std::string& name = player.standing().name();
    if (name == anchor) return i;
    const bool is_hash =
        anchor.size() >= kShortestHash &&
        (player.standing().version().starts_with(anchor) || player.commit().starts_with(anchor));
    const bool is_stem =
        name.starts_with(anchor) &&
        std::string_view("@#,").find(name[anchor.size()]) != std::string_view::npos;
    if (is_hash || is_stem) found.push_back(i);
  }
  if (found.size() < 2) return found.empty() ? std::nullopt : std::optional(found.front());
  return BadInput("the anchor {} fits both {} and {}; give the whole name", Quoted(anchor),
                  Quoted(list.players(found[0]).standing().name()),
                  Quoted(list.players(found[1]).standing().name()));
}

// The players that games connect, with the anchor's group first and then the larger ones.
std::vector<std::vector<int>> ConnectedGroups(int players,
                                              const std::vector<PairingResults>& pairings,
                                              std::optional<int> anchor) {
  std::vector<PlayerGroups::Arrow> arrows;
  for (const PairingResults& pairing : pairings) {
    arrows.emplace_back(pairing.engine, pairing.opponent);
    arrows.emplace_back(pairing.opponent, pairing.engine);
  }
  const PlayerGroups connected(players, std::move(arrows));
  std::vector<std::vector<int>> groups;
  for (int player = 0; player < players; ++player) {
    const auto own = std::ranges::find_if(groups, [&](const std::vector<int>& group) {
      return connected.Together(group.front(), player);
    });
    (own == groups.end() ? groups.emplace_back() : *own).push_back(player);
  }
  std::ranges::stable_sort(groups, std::greater(), [&](const std::vector<int>& group) {
    return std::pair(anchor && connected.Together(group.front(), *anchor), group.size());
  });
  return groups;
}

// Gives the group's players with their ratings, the strongest first.
std::vector<v1::RatedPlayer> RateGroup(const v1::RatingList& list, const std::vector<int>& group,
                                       const std::vector<PairingResults>& pairings,
                                       std::optional<int> anchor) {
  std::map<int, int> places;
  std::map<std::string, int> by_name;
  v1::TournamentReport table;
  for (const int player : group) {
    places.emplace(player, places.size());
    by_name[(*table.add_standings() = list.players(player).standing()).name()] = player;
  }
  std::vector<PairingResults> own;
  for (const PairingResults& pairing : pairings) {
    if (!places.contains(pairing.engine)) continue;
    own.push_back(pairing);
    own.back().engine = places[pairing.engine];
    own.back().opponent = places[pairing.opponent];
  }
  RateStandings(FitRatings(static_cast<int>(group.size()), own,
                           anchor && places.contains(*anchor) ? std::optional(places[*anchor])
                                                              : std::nullopt),
                table);
  std::vector<v1::RatedPlayer> rated;
  for (const v1::Standing& standing : table.standings())
    *rated.emplace_back(list.players(by_name[standing.name()])).mutable_standing() = standing;
  return rated;
}

}  // namespace

int RatingPool::PlaceOf(const RatedJob& job, int engine, Pool& pool) {
  const v1::Engine& played = job.spec.engines(engine);
  const std::string limits = LimitKeys(LimitPairs(played.limits()));
  const auto [place, is_new] =
      pool.places.try_emplace({played.version(), limits}, pool.list.players_size());
  v1::RatedPlayer& player =
      is_new ? *pool.list.add_players() : *pool.list.mutable_players(place->second);
  // It goes by the name that it had last.
  player.mutable_standing()->set_name(played.name());
  player.mutable_standing()->set_version(played.version());
  player.set_limits(limits);
  player.set_job(job.id);
  if (const v1::Bundle& bundle = played.program().bundle();
      !bundle.commit().empty() && !bundle.worktree()) {
    player.set_commit(bundle.commit());
    player.set_subject(bundle.subject());
    player.mutable_standing()->set_name(WithCommitForRef(played.name(), bundle.commit()));
  }
  return place->second;
}

void RatingPool::Add(const RatedJob& job, const std::vector<PairingResults>& pairings) {
  const auto is_one_player = [&](const PairingResults& pairing) {
    const auto& engines = job.spec.engines();
    return engines[pairing.engine].version() == engines[pairing.opponent].version() &&
           LimitPairs(engines[pairing.engine].limits()) ==
               LimitPairs(engines[pairing.opponent].limits());
  };
  if (std::ranges::all_of(pairings, is_one_player)) return;
  v1::RatingList conditions = ConditionsOf(job.spec);
  const auto [entry, is_new] = pools_.try_emplace(KeyOfConditions(conditions));
  Pool& pool = entry->second;
  if (is_new) pool.list = std::move(conditions);
  pool.list.set_jobs(pool.list.jobs() + 1);
  if (pairings.front().stopping_lean != 0)
    pool.list.set_stopped_tests(pool.list.stopped_tests() + 1);

  for (const PairingResults& pairing : pairings) {
    if (is_one_player(pairing)) continue;
    const int engine = PlaceOf(job, pairing.engine, pool);
    const int opponent = PlaceOf(job, pairing.opponent, pool);
    const bool is_reversed = engine > opponent;
    Meetings& met = pool.meetings[{std::min(engine, opponent), std::max(engine, opponent)}];
    met.results.clusters.resize(std::max(met.results.clusters.size(), pairing.clusters.size()));
    int64_t games = 0;
    for (size_t i = 0; i < pairing.clusters.size(); ++i) {
      const Cluster& more = pairing.clusters[i];
      met.results.clusters[i].games += more.games;
      met.results.clusters[i].half_points +=
          is_reversed ? 2 * more.games - more.half_points : more.half_points;
      games += more.games;
    }
    met.results.stopping_lean += is_reversed ? -pairing.stopping_lean : pairing.stopping_lean;
    int64_t& most = met.pairs_by_seed[job.spec.seed()];
    most = std::max(most, games / 2);
    const uint64_t book = job.spec.openings().book().size();
    met.book_size = job.is_step ? met.book_size + book : std::max(met.book_size, book);
    pool.list.set_games(pool.list.games() + games);
    for (const int side : {engine, opponent}) {
      v1::RatedPlayer& player = *pool.list.mutable_players(side);
      const int64_t half_points = std::transform_reduce(
          pairing.clusters.begin(), pairing.clusters.end(), int64_t{0}, std::plus(),
          [](const Cluster& cluster) { return cluster.half_points; });
      player.set_games(player.games() + games);
      player.set_points(
          player.points() +
          static_cast<double>(side == engine ? half_points : 2 * games - half_points) / 2);
    }
  }
}

absl::StatusOr<v1::RatingList> RatingPool::RateOne(const Pool& pool, const std::string& anchor,
                                                   bool& has_anchor) {
  v1::RatingList unrated = pool.list;
  MakeNamesUnique(unrated);
  ASSIGN_OR_RETURN(const std::optional<int> origin, FindAnchorIn(unrated, anchor));
  has_anchor = has_anchor || origin;

  std::vector<PairingResults> pairings;
  for (const auto& [players, met] : pool.meetings) {
    PairingResults& pairing = pairings.emplace_back(met.results);
    std::tie(pairing.engine, pairing.opponent) = players;
    int64_t games = 0;
    for (const Cluster& cluster : pairing.clusters) games += cluster.games;
    int64_t openings = 0;
    for (const auto& [seed, pairs] : met.pairs_by_seed) openings += pairs;
    if (met.book_size > 1) openings = std::min(openings, static_cast<int64_t>(met.book_size));
    pairing.games_per_opening = static_cast<double>(games) / static_cast<double>(openings);
  }

  v1::RatingList list = unrated;
  list.clear_players();
  if (origin) list.set_anchor(unrated.players(*origin).standing().name());
  uint32_t number = 0;
  for (const std::vector<int>& group : ConnectedGroups(unrated.players_size(), pairings, origin)) {
    for (v1::RatedPlayer& player : RateGroup(unrated, group, pairings, origin))
      (*list.add_players() = std::move(player)).set_group(number);
    ++number;
  }
  SuggestPairings(list);
  return list;
}

absl::StatusOr<v1::GetRatingsResponse> RatingPool::Rate(const std::string& anchor) const {
  v1::GetRatingsResponse ratings;
  bool has_anchor = anchor.empty();
  std::vector<std::string> names;
  for (const auto& [key, pool] : pools_) {
    ASSIGN_OR_RETURN(*ratings.add_lists(), RateOne(pool, anchor, has_anchor));
    for (const v1::RatedPlayer& player : ratings.lists().rbegin()->players())
      names.push_back(player.standing().name());
  }
  if (!has_anchor)
    return BadInput("the anchor {} is no rated player{}", Quoted(anchor),
                    names.empty() || names.size() > 64 ? "" : "; " + Suggestion(anchor, names));
  auto& lists = *ratings.mutable_lists();
  std::stable_sort(
      lists.pointer_begin(), lists.pointer_end(),
      [](const v1::RatingList* a, const v1::RatingList* b) { return a->games() > b->games(); });
  return ratings;
}

}  // namespace leitai
