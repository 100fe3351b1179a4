#pragma once

#include <string_view>

#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {

// Reads one game's moves in order, in any notation: ICCS, WXF, Chinese or SAN. Texts must have been
// through FoldToAscii.
class MoveReader {
 public:
  // `first_rank` is the number of Red's back rank in ICCS and SAN.
  explicit MoveReader(int first_rank = 0) : first_rank_(first_rank) {}

  // Whether `text` has the shape of a move, legal or not.
  static bool Recognizes(std::string_view text);

  // The one legal move that `text` means, or what is wrong with it.
  absl::StatusOr<Move> Read(const Position& position, std::string_view text);

 private:
  int first_rank_;
  // By side: whether it has used the numerals that belong to the other.
  std::array<bool, 2> foreign_numerals_{};
};

}  // namespace leitai::xiangqi
