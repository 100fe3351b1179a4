#include "dashboard/routes/game_list.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/status.h"
#include "base/text.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/store/store.h"
#include "engine/game/types.h"
#include "job/games/stored_game.h"
#include "job/report/json.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr int64_t kDefaultGamesOnAPage = 50;

struct GameFilter {
  bool operator()(const GameFacets& game) const {
    if (!reason.empty() && game.reason != reason) return false;
    const Result ending = FromWire(game.result);
    return std::ranges::any_of(kSides, [&](Side side) {
      const std::array players = {game.first, game.second};
      const std::string_view for_engine =
          std::array{"loss", "draw", "win"}[HalfPoints(ending, side)];
      return engine.value_or(players[side]) == players[side] &&
             opponent.value_or(players[Other(side)]) == players[Other(side)] &&
             (result.empty() || result == ResultText(ending) || result == for_engine);
    });
  }

  std::optional<int64_t> engine;
  std::optional<int64_t> opponent;
  std::string result;
  std::string reason;
};

absl::StatusOr<std::optional<int64_t>> EngineParameter(const v1::Job& job,
                                                       const WebRequest& request,
                                                       const std::string& key) {
  const std::string name = request.Parameter(key);
  if (name.empty()) return std::nullopt;
  const auto& engines = job.spec().engines();
  const auto found = std::ranges::find(engines, name, &v1::Engine::name);
  if (found == engines.end())
    return BadInput("{}: job {} has no engine {}", key, job.id(), Quoted(name));
  return found - engines.begin();
}

// Empty if all games are wanted.
absl::StatusOr<std::function<bool(const GameFacets&)>> ReadFilter(const v1::Job& job,
                                                                  const WebRequest& request) {
  GameFilter filter{.result = request.Parameter("result"), .reason = request.Parameter("reason")};
  ASSIGN_OR_RETURN(filter.engine, EngineParameter(job, request, "engine"));
  ASSIGN_OR_RETURN(filter.opponent, EngineParameter(job, request, "opponent"));
  const std::vector<std::string> results = {"1-0", "0-1", "1/2-1/2", "win", "draw", "loss"};
  if (!filter.result.empty() && std::ranges::find(results, filter.result) == results.end())
    return BadInput("result: {} is none; {}", Quoted(filter.result),
                    Suggestion(filter.result, results));
  if (!filter.engine && (filter.result == "win" || filter.result == "loss"))
    return BadInput("result: a {} needs an engine", filter.result);
  if (filter.engine || filter.opponent || !filter.result.empty() || !filter.reason.empty())
    return filter;
  return nullptr;
}

Json ListedGameJson(const StoredGame& game) {
  const v1::GameRecord& played = game.played();
  return {{"number", game.number()},
          {"first", game.setup.spec.engines(played.first()).name()},
          {"second", game.setup.spec.engines(played.second()).name()},
          {"result", ResultText(FromWire(played.result()))},
          {"reason", played.reason()},
          {"plies", played.opening_plies() + played.figures().nanos_size()},
          {"repeat", game.unit.repeat()},
          {"worker", game.unit.worker()}};
}

}  // namespace

absl::StatusOr<Json> GameListJson(const Coordinator& coordinator, const v1::Job& job,
                                  const WebRequest& request) {
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  ASSIGN_OR_RETURN(const uint64_t after, request.IntParameter("after", 0, INT64_MAX - 1, 0));
  ASSIGN_OR_RETURN(const uint64_t before, request.IntParameter("before", 1, INT64_MAX, INT64_MAX));
  ASSIGN_OR_RETURN(const size_t limit,
                   request.IntParameter("limit", 1, kMaxPageItems, kDefaultGamesOnAPage));
  // One more shows whether the list goes on.
  GameQuery query{.lowest = after + 1,
                  .highest = before - 1,
                  .most = limit + 1,
                  .from_the_end = !request.Parameter("before").empty()};
  ASSIGN_OR_RETURN(query.is_wanted, ReadFilter(job, request));
  Json games = Json::array();
  RETURN_IF_ERROR(coordinator.VisitGames(job, query, [&](const v1::StoredUnit& unit, int index) {
    games.push_back(ListedGameJson({job.id(), setup, unit, index}));
  }));
  const bool more = games.size() > limit;
  if (more) games.erase(query.from_the_end ? 0 : limit);
  return Json{{"games", std::move(games)}, {"more", more}};
}

}  // namespace leitai
