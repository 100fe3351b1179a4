// What a stone on an empty point would make: along one line, and along all four together.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/gomoku/rules.h"

namespace leitai::gomoku {

// Each is named for the best that one more stone turns it into, counting only fives through the
// point. So a four can become a five, and an open three an open four.
enum LineShape : uint8_t {
  kDead,
  kOne,
  kOpenOne,
  kTwo,
  // Can become an open three in one or two ways, in three, and in more.
  kOpenTwo,
  kWideTwo,
  kFreeTwo,
  kThree,
  // Can become an open four in one way, and in more.
  kOpenThree,
  kWideThree,
  kFour,
  // Has two points that make five, and no one stone stops both.
  kOpenFour,
  kFiveInLine,
  // For Black in Renju: an overline, or two fours in the line.
  kFoulInLine,
};
inline constexpr int kLineShapes = kFoulInLine + 1;

// The shapes of a point's four lines, the highest first.
using Profile = std::array<LineShape, 4>;
inline constexpr int kProfiles = 2380;

// What a profile threatens, as bits.
using Threats = uint8_t;
inline constexpr Threats kMakesFive = 1;
// Two points that make five, and certainly no foul.
inline constexpr Threats kMakesWinningFour = 2;
inline constexpr Threats kMakesFourThree = 4;
// A four, with at least an open two in another line.
inline constexpr Threats kMakesUsefulFour = 8;
inline constexpr Threats kMakesFour = 16;
inline constexpr Threats kMakesDoubleThree = 32;
inline constexpr Threats kMakesThree = 64;
// Only FoulAt can tell.
inline constexpr Threats kMayBeFoul = 128;

// The tables for one rule. Built on first use, and safe to share between threads.
class ShapeTables {
 public:
  // A line has two bits for each cell: 0 if empty, 1 + side for a stone, and this off the board.
  static constexpr uint64_t kWall = 3;

  static const ShapeTables& For(Rule rule);

  // How far along a line a stone can change a shape.
  int reach() const { return reach_; }

  // Black's shape at a place of a line in bits 0 to 3, and White's in bits 4 to 7.
  template <int kReach>
  uint8_t ShapesAt(uint64_t line, int place) const {
    constexpr uint64_t kHalf = (1 << 2 * kReach) - 1;
    const uint64_t window = line >> 2 * (place - kReach);
    return shapes_[(window & kHalf) | (window >> 2 & kHalf << 2 * kReach)];
  }

  // `shapes` has four bits for each direction.
  int ProfileIndex(uint16_t shapes) const { return profile_indexes_[shapes]; }
  const Profile& profile(int index) const { return profiles_[index]; }
  Threats threats(Side side, int index) const { return threats_[side][index]; }

 private:
  explicit ShapeTables(Rule rule);
  void ListProfiles();

  int reach_;
  // By the cells within reach, the point itself left out.
  std::vector<uint8_t> shapes_;
  std::array<uint16_t, 1 << 16> profile_indexes_{};
  std::array<Profile, kProfiles> profiles_{};
  std::array<std::array<Threats, kProfiles>, 2> threats_{};
};

}  // namespace leitai::gomoku
