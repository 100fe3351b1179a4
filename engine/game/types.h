// The words that all games share.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace leitai {

// kFirst starts a normal game: Red in Xiangqi, Black in Gomoku.
enum Side : uint8_t { kFirst, kSecond };
constexpr Side Other(Side side) { return side == kFirst ? kSecond : kFirst; }
inline constexpr std::array<Side, 2> kSides = {kFirst, kSecond};

// A move in its game's own code.
enum class Move : uint16_t {};

enum class Phase : uint8_t { kOpening, kMiddlegame, kEndgame };

enum class Result : uint8_t { kOngoing, kFirstWins, kSecondWins, kDraw };

constexpr Result WinFor(Side side) {
  return side == kFirst ? Result::kFirstWins : Result::kSecondWins;
}

// The half points that a finished game gives `side`.
constexpr int HalfPoints(Result result, Side side) {
  if (result == Result::kDraw) return 1;
  return result == WinFor(side) ? 2 : 0;
}

constexpr std::string_view ResultText(Result result) {
  constexpr std::array<std::string_view, 4> kTexts = {"*", "1-0", "0-1", "1/2-1/2"};
  return kTexts[static_cast<int>(result)];
}

// How a game stands, and why. Reasons are string constants that users see: see docs/rules.md.
struct Outcome {
  Result result = Result::kOngoing;
  std::string_view reason;

  bool over() const { return result != Result::kOngoing; }
  bool operator==(const Outcome&) const = default;
};

constexpr Outcome LossFor(Side side, std::string_view reason) {
  return {WinFor(Other(side)), reason};
}

// The ways in which the side to move can lose without a move.
inline constexpr std::string_view kResignation = "resignation";
inline constexpr std::string_view kTimeForfeit = "time_forfeit";
inline constexpr std::string_view kCrash = "crash";
inline constexpr std::string_view kHang = "hang";
inline constexpr std::string_view kIllegalMove = "illegal_move";
// In a record from elsewhere that does not give the cause.
inline constexpr std::string_view kForfeit = "forfeit";

// A forfeit is a loss through a fault of the program and not through its play.
constexpr bool IsForfeit(std::string_view reason) {
  return reason == kTimeForfeit || reason == kCrash || reason == kHang || reason == kIllegalMove ||
         reason == kForfeit;
}

}  // namespace leitai
