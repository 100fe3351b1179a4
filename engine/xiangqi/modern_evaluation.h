// The evaluation of the `modern` engine: a weighted sum of the features in features.h, blended from
// the middle game to the ending as the chariots, horses and cannons leave.
#pragma once

#include <algorithm>

#include "engine/game/engine.h"
#include "engine/xiangqi/board.h"
#include "engine/xiangqi/features.h"
#include "engine/xiangqi/network_inputs.h"
#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {

inline constexpr int kFullScale = 256;

// From 0 to 100, as the no-capture draw comes. The first sixth of a quiet spell is normal play.
inline int DrawNearness(const QuietSpell& quiet, int no_capture_plies) {
  return std::clamp(120 * quiet.plies / no_capture_plies - 20, 0, 100);
}

// How much of its lead `leader` can hope to turn into a win, out of kFullScale.
int ScaleOf(const Board& board, Side leader, int draw_nearness);

// The evaluation that a lead of the side to move gives.
int ScaledLead(const Board& board, int lead, int draw_nearness);

class ModernEvaluation {
 public:
  // The FeatureSpecs must be the settings from `first_setting` on.
  ModernEvaluation(const Settings& settings, int first_setting);

  // What a piece's value and place add for Red. A search keeps their sum up to date.
  Phased Worth(Piece piece, Square square) const { return worth_[piece][square]; }
  Phased Worth(const Board& board) const;

  // The sum of the weights, for the side to move. `worth` is the board's.
  int Lead(const Board& board, Phased worth) const;
  // The same, and it lists the features that depend on how the pieces stand to each other.
  int Lead(const Board& board, Phased worth, FeatureTerms& features) const;

  LinearForm Linearize(const Board& board, int draw_nearness) const;

 private:
  // The ending's weight x 2^32 + the middle game's.
  std::array<int64_t, kFeatures> weights_;
  std::array<std::array<Phased, kSquares>, kPieces> worth_{};
  int first_setting_;
};

}  // namespace leitai::xiangqi
