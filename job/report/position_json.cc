#include "job/report/position_json.h"

#include <string_view>
#include <vector>

#include "base/text.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/report/json.h"

namespace leitai {

Json MovesJson(const Position& position, const std::vector<Move>& moves) {
  Json texts = Json::array();
  for (const Move move : moves) texts.push_back(position.MoveText(move));
  return texts;
}

Json PositionJson(const Game& game, const Position& position) {
  const Outcome outcome = position.outcome();
  return {{"result", ResultText(outcome.result)},
          {"reason", OrNull(outcome.reason)},
          {"forbidden", MovesJson(position, position.ForbiddenMoves())},
          {"check", position.InCheck()},
          {"turn", Lower(game.type().side_names[position.turn()])},
          {"plies", position.plies()},
          {"fen", OrNull(std::string_view(position.Fen()))}};
}

Json AnalysisJson(const Analysis& analysis, const Position& position) {
  const Thought& thought = analysis.thought;
  Json json = {{"move", thought.move ? Json(position.MoveText(*thought.move)) : Json()},
               {"score", OrNull(thought.figures.score)},
               {"mate", OrNull(thought.figures.mate)},
               {"depth", OrNull(thought.figures.depth)},
               {"nodes", OrNull(thought.figures.nodes)},
               {"seconds", Seconds(analysis.time)},
               {"pv", MovesJson(position, thought.pv)},
               {"scores", thought.weights ? Json::object() : Json()},
               {"terms", OrNull(!analysis.terms.empty(), analysis.terms)}};
  if (thought.weights) {
    for (const auto& [point, weight] : *thought.weights)
      json["scores"][position.MoveText(point)] = weight;
  }
  return json;
}

}  // namespace leitai
