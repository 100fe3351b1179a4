#pragma once

#include <string_view>

#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {

// Reads one game's moves in order, in any notation: ICCS, WXF, Chinese or SAN. Texts must have been
// through FoldToAscii.
class MoveReader {
 public:
  // Whether `text` has the shape of a move, legal or not.
  static bool Recognizes(std::string_view text);

  // The one legal move that `text` means, or what is wrong with it.
  absl::StatusOr<Move> Read(const Position& position, std::string_view text);

 private:
  // By side: whether it has used the numerals that belong to the other.
  std::array<bool, 2> foreign_numerals_{};
};

}  // namespace leitai::xiangqi
