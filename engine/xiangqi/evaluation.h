// The evaluation of the `classic` engine.
#pragma once

#include <array>

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

// By kind.
struct ClassicWeights {
  std::array<int, kKinds> value = {0, 10000, 250, 250, 350, 500, 350, 100};
  std::array<int, kKinds> per_move = {0, 0, 1, 1, 12, 6, 6, 15};
  bool mobility = true;
  bool threats = false;
  // The percentage of its risk that an attacked piece costs, by whether the attacker is to move.
  int threat_now = 50;
  int threat_later = 10;
};

// For the side to move.
int EvaluateClassic(const Board& board, const ClassicWeights& weights);

}  // namespace leitai::xiangqi
