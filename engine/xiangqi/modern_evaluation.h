// The evaluation of the `modern` engine: a weighted sum of the features in features.h, blended from
// the middle game to the ending as the chariots, horses and cannons leave.
#pragma once

#include "engine/game/engine.h"
#include "engine/xiangqi/board.h"
#include "engine/xiangqi/features.h"

namespace leitai::xiangqi {

class ModernEvaluation {
 public:
  // The FeatureSpecs must be the settings from `first_setting` on.
  ModernEvaluation(const Settings& settings, int first_setting);

  // What a piece's value and place add for Red. A search keeps their sum up to date.
  Phased Worth(Piece piece, Square square) const { return worth_[piece][square]; }
  Phased Worth(const Board& board) const;

  // For the side to move. `worth` is the board's, and `draw_nearness` rises from 0 to 100 as the
  // no-capture draw comes.
  int Evaluate(const Board& board, Phased worth, int draw_nearness) const;

  LinearForm Linearize(const Board& board, int draw_nearness) const;

 private:
  // The ending's weight x 2^32 + the middle game's.
  std::array<int64_t, kFeatures> weights_;
  std::array<std::array<Phased, kSquares>, kPieces> worth_{};
  int first_setting_;
};

}  // namespace leitai::xiangqi
