// What wins, and what Renju forbids. Each question is about a stone put on an empty point.
#pragma once

#include <string_view>

#include "engine/gomoku/board.h"

namespace leitai::gomoku {

enum class Rule : uint8_t { kFreestyle, kStandard, kRenju };

inline constexpr std::string_view kFive = "five";
inline constexpr std::string_view kBoardFull = "board_full";
inline constexpr std::string_view kOnlyForbidden = "only_forbidden";
inline constexpr std::string_view kOverline = "overline";
inline constexpr std::string_view kDoubleFour = "double_four";
inline constexpr std::string_view kDoubleThree = "double_three";

constexpr bool NeedsExactFive(Side side, Rule rule) {
  return rule == Rule::kStandard || (rule == Rule::kRenju && side == kBlack);
}

bool MakesFive(const Board& board, Move point, Side side, Rule rule);

// Four in a row that can become a five at either end.
bool MakesOpenFour(const Board& board, Move point, Side side, Rule rule);

// The foul that the stone would be; empty if none, as it always is but for Black in Renju.
std::string_view FoulAt(const Board& board, Move point, Side side, Rule rule);

// How the game stands once the side to move has played on `point`.
Outcome OutcomeOfPlaying(const Board& board, Move point, Rule rule);

}  // namespace leitai::gomoku
