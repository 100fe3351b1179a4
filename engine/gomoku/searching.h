// What both searching engines share.
#pragma once

#include "engine/game/engine.h"
#include "engine/gomoku/board.h"

namespace leitai::gomoku {

// The allowed points within `reach` of a stone; failing that the other allowed ones, or else all.
template <typename Allows, typename Moves>
void ListNearMoves(const Board& board, int reach, Allows allows, Moves& moves) {
  const auto add_allowed = [&](Move point) {
    if (allows(point)) moves.push_back(point);
  };
  board.ForEachNear(reach, add_allowed);
  if (moves.empty()) board.ForEachEmpty(add_allowed);
  if (moves.empty()) board.ForEachEmpty([&](Move point) { moves.push_back(point); });
}

// For a game that is over.
inline Thought FinalThought(const leitai::Position& position) {
  const int score = (HalfPoints(position.outcome().result, position.turn()) - 1) * kMateScore;
  return {.figures = {.depth = 0, .score = score, .nodes = 1}};
}

}  // namespace leitai::gomoku
