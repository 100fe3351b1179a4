#pragma once

#include <array>

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

// Follows a run of moves without captures, and tells whether a side chased one and the same piece
// with every move. docs/rules.md defines a chase.
class ChaseTracker {
 public:
  explicit ChaseTracker(const Board& start)
      : board_(start), victims_{start.pieces(kBlack), start.pieces(kRed)} {}

  void Follow(Move move);

  bool AlwaysChased(Side chaser) const { return victims_[chaser] != 0; }

 private:
  Board board_;
  // By chaser: where the pieces that it has chased with every move so far now stand.
  std::array<Bitboard, 2> victims_;
};

}  // namespace leitai::xiangqi
