#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

inline constexpr std::string_view kStartFen =
    "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";

// All that a FEN says.
struct Setup {
  Board board;
  // Plies since the last capture.
  int quiet_plies = 0;
  int move_number = 1;
};

// The two spellings of horse and elephant.
enum class Letters : uint8_t { kNB, kHE };

// Takes two to six fields, either spelling, and `w` or `r` for Red. Refuses a board that no game
// could reach by its pieces' numbers or places, or on which a general could be captured.
absl::StatusOr<Setup> ParseFen(std::string_view fen);

// Always six fields, with `w` or `b`.
std::string FenText(const Setup& setup, Letters letters = Letters::kNB);

// The kind that a FEN letter of either case names; kNoKind if none.
Kind KindOfLetter(char letter);

const Setup& StartSetup();

}  // namespace leitai::xiangqi
