// What wins, and what Renju forbids. Each question is about a stone put on an empty point.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/gomoku/board.h"

namespace leitai::gomoku {

enum class Rule : uint8_t { kFreestyle, kStandard, kRenju, kCaro, kCaro6 };

// By rule: its name, and its number in the Gomocup protocol's INFO rule.
inline constexpr std::array<std::string_view, 5> kRuleNames = {"freestyle", "standard", "renju",
                                                               "caro", "caro6"};
inline constexpr std::array<int, 5> kRuleNumbers = {0, 1, 4, 9, 8};

// The name of the rule with this number; any other text stays as it is.
std::string_view RuleNameOfNumber(std::string_view text);

inline constexpr std::string_view kFive = "five";
inline constexpr std::string_view kBoardFull = "board_full";
inline constexpr std::string_view kOnlyForbidden = "only_forbidden";
inline constexpr std::string_view kOverline = "overline";
inline constexpr std::string_view kDoubleFour = "double_four";
inline constexpr std::string_view kDoubleThree = "double_three";

constexpr bool IsCaro(Rule rule) { return rule == Rule::kCaro || rule == Rule::kCaro6; }

// Whether an unbroken run wins. It is `enclosed` if both ends touch a stone of the other side's.
constexpr bool RunWins(int length, bool enclosed, Side side, Rule rule) {
  if (length == 5) return !enclosed || !IsCaro(rule);
  return length > 5 && (rule == Rule::kFreestyle || rule == Rule::kCaro6 ||
                        (rule == Rule::kRenju && side == kWhite));
}

inline bool RunWins(const Run& run, const Line& line, Side side, Rule rule) {
  return run.length() >= 5 &&
         RunWins(run.length(), line.OtherAt(run.low - 1) && line.OtherAt(run.high + 1), side, rule);
}

bool MakesFive(const Board& board, Move point, Side side, Rule rule);

// Four in a row that can become a five at either end, so that no one stone stops it.
bool MakesOpenFour(const Board& board, Move point, Side side, Rule rule);

// In Caro, where a five can also be stopped at its far end: the points that leave the other side no
// five, if it has one to make. Empty under any other rule.
std::vector<Move> CaroDefences(Board board, Rule rule);

// The foul that the stone would be; empty if none, as it always is but for Black in Renju.
std::string_view FoulAt(const Board& board, Move point, Side side, Rule rule);

// How the game stands once the side to move has played on `point`.
Outcome OutcomeOfPlaying(const Board& board, Move point, Rule rule);

}  // namespace leitai::gomoku
