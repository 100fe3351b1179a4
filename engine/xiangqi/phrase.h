// A move as players say it: which piece, which way, how far. WXF ("C2=5") and Chinese ("炮二平五")
// are two spellings of it. Files are counted from 1 at the mover's right.
#pragma once

#include <vector>

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

struct Phrase {
  enum class Way : uint8_t { kForward, kBackward, kSideways };
  // Values of `order` besides 1 to 5, which count from the front.
  static constexpr int kFront = -1;
  static constexpr int kMiddle = -2;
  static constexpr int kRear = -3;

  Kind kind = kNoKind;
  // Each is 0 if it is not said. `order` tells apart like pieces on one file.
  int file = 0;
  int order = 0;
  Way way = Way::kForward;
  // The ranks covered along a file, and otherwise the file that is reached.
  int number = 0;
};

constexpr int FileNumber(Side side, Square square) {
  return side == kRed ? kFiles - FileOf(square) : FileOf(square) + 1;
}

// The shortest phrase that names a legal move whatever else is legal.
Phrase PhraseOf(const Board& board, Move move);

// The legal moves that a phrase could mean.
std::vector<Move> MovesOf(const Board& board, const Phrase& phrase);

// The pieces like the one on `square` that stand on its file, itself included.
int CountOnFile(const Board& board, Square square);

}  // namespace leitai::xiangqi
