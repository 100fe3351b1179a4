#include "engine/gomoku/weight_engine.h"

#include <climits>

namespace leitai::gomoku {

SettingSpec WeightEngine::TiesSetting() {
  return SettingSpec::Choice("ties", {"first", "random"},
                             "among equal cells: the lowest row and letter, or by the game's seed");
}

Thought WeightEngine::Think(const leitai::Position& position, const Limits& /*limits*/,
                            const SearchControl& control) {
  const Position& gomoku = Position::Of(position);
  const Board& board = gomoku.board();
  WeightMap weights{};
  Weigh(board, weights);
  Thought thought{.figures = {.depth = 1, .nodes = board.size() * board.size() - board.stones()}};
  if (control.wants_weights) {
    auto& scored = thought.weights.emplace();
    board.ForEachEmpty([&](Move point) {
      if (weights[Code(point)] != 0) scored.emplace_back(point, weights[Code(point)]);
    });
  }
  if (position.outcome().over()) return thought;
  const std::optional<Move> fixed = FixedMove(gomoku, random_);
  thought.pv = {fixed ? *fixed : Heaviest(gomoku, weights)};
  thought.move = thought.pv.front();
  return thought;
}

Move WeightEngine::Heaviest(const Position& position, const WeightMap& weights) {
  const Board& board = position.board();
  std::pair<int, int> best = {INT_MIN, 0};
  std::vector<Move> equals;
  const std::vector<Move> defences = CaroDefences(board, position.rule());
  board.ForEachEmpty([&](Move point) {
    const bool forbidden = !FoulAt(board, point, board.turn(), position.rule()).empty();
    const std::pair<int, int> rank = {
        forbidden ? -1 : Urgency(position, point, std::ranges::count(defences, point) > 0),
        weights[Code(point)]};
    if (rank > best) equals.clear();
    if (rank < best) return;
    best = rank;
    equals.push_back(point);
  });
  return random_ties_ ? random_.Pick(equals) : equals.front();
}

}  // namespace leitai::gomoku
