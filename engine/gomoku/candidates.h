// What the selective search makes of a board before it looks ahead. The fits use the same.
#pragma once

#include "engine/gomoku/searching.h"
#include "engine/gomoku/shape_board.h"

namespace leitai::gomoku {

// The last move but `back`, or kNoMove.
inline Move EarlierMove(const Position& position, int back) {
  return back < position.plies() ? position.moves()[position.plies() - 1 - back] : kNoMove;
}

// The moves worth a search: the defences against a four or an open three, and otherwise the points
// within `reach` of a stone.
inline void ListCandidates(const ShapeBoard& board, int reach, Points& moves) {
  const Board& stones = board.stones();
  const Side side = board.turn();
  if (stones.stones() == 0) return moves.push_back(stones.centre());
  if (board.Can(side, kMakesFive)) return moves.push_back(board.AnyThreat(side, kMakesFive));
  if (board.Can(Other(side), kMakesFive | kMakesWinningFour)) return board.ListDefences(moves);
  ListNearMoves(stones, reach, [&](Move point) { return board.Allows(point); }, moves);
}

// The plies to an end that is plain without a search: above 0 for a win, and 0 if there is none.
inline int PliesToForcedEnd(const ShapeBoard& board) {
  const Side side = board.turn();
  if (board.Can(side, kMakesFive)) return 1;
  if (board.Can(Other(side), kMakesFive)) return board.FacesCertainFive() ? -2 : 0;
  if (board.Can(side, kMakesWinningFour)) return 3;
  // Only a four could break in, or a foul spoil the next move.
  const bool fouls = board.rule() == Rule::kRenju && side == kBlack;
  return !fouls && board.Can(side, kMakesFourThree | kMakesDoubleThree) &&
                 !board.Can(Other(side), kMakesFour)
             ? 5
             : 0;
}

}  // namespace leitai::gomoku
