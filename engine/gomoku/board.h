#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "engine/game/types.h"

namespace leitai::gomoku {

inline constexpr Side kBlack = kFirst;
inline constexpr Side kWhite = kSecond;

inline constexpr int kMinSize = 5;
inline constexpr int kMaxSize = 22;

// A move is a point. Their codes rise by row, then by letter.
inline constexpr int kRowStride = 32;
inline constexpr int kPointCodes = kMaxSize * kRowStride;

constexpr Move PointAt(int x, int y) { return static_cast<Move>(y * kRowStride + x); }
constexpr int Code(Move point) { return static_cast<int>(point); }
constexpr int XOf(Move point) { return Code(point) % kRowStride; }
constexpr int YOf(Move point) { return Code(point) / kRowStride; }

enum Direction : uint8_t { kAcross, kDown, kDiagonal, kAntidiagonal };
inline constexpr std::array<Direction, 4> kDirections = {kAcross, kDown, kDiagonal, kAntidiagonal};

// The point `steps` further along a line, which must be on the board.
constexpr Move Along(Move point, Direction direction, int steps) {
  constexpr std::array<int, 4> kStrides = {1, kRowStride, 1 + kRowStride, 1 - kRowStride};
  return static_cast<Move>(Code(point) + steps * kStrides[direction]);
}

// One line of the board as one side sees it, a bit for each cell. Cells start at bit kMargin, so
// that shapes can be shifted past either edge.
struct Line {
  static constexpr int kMargin = 5;

  uint32_t own;
  uint32_t empty;
  uint32_t other = 0;

  Line With(int place) const { return {own | 1U << place, empty & ~(1U << place), other}; }
  bool OtherAt(int place) const { return (other >> place & 1) != 0; }
  bool EmptyAt(int place) const { return (empty >> place & 1) != 0; }
};

// The unbroken stones through one place of a line, from `low` to `high`.
struct Run {
  // `place` must hold a stone.
  static Run Through(const Line& line, int place) {
    return {place + 1 - std::countl_one(line.own << (31 - place)),
            place - 1 + std::countr_one(line.own >> place)};
  }

  int length() const { return high - low + 1; }
  int OpenEnds(const Line& line) const {
    return (line.EmptyAt(low - 1) ? 1 : 0) + (line.EmptyAt(high + 1) ? 1 : 0);
  }

  int low;
  int high;
};

// The stones, kept as the bits of every line in all four directions. Knows no rules.
class Board {
 public:
  // Lines in one direction; those that miss the board have no cells.
  static constexpr int kLines = 2 * kMaxSize - 1;

  explicit Board(int size);

  int size() const { return size_; }
  int stones() const { return count_; }
  bool full() const { return count_ == size_ * size_; }
  Side turn() const { return count_ % 2 == 0 ? kBlack : kWhite; }
  Move centre() const { return PointAt(size_ / 2, size_ / 2); }

  bool Contains(int x, int y) const { return x >= 0 && x < size_ && y >= 0 && y < size_; }
  bool IsEmpty(Move point) const {
    return (empty_[kAcross][YOf(point)] >> PlaceOf(point, kAcross) & 1) != 0;
  }

  void Put(Move point, Side side) {
    Toggle(point, side);
    ++count_;
  }
  void Remove(Move point, Side side) {
    Toggle(point, side);
    --count_;
  }

  Line LineAt(Direction direction, int index, Side side) const {
    return {stones_[side][direction][index], empty_[direction][index],
            stones_[Other(side)][direction][index]};
  }
  Line LineThrough(Move point, Direction direction, Side side) const {
    return LineAt(direction, LineIndex(point, direction), side);
  }

  // A point's line and its bit there, and back.
  static constexpr int LineIndex(Move point, Direction direction) {
    const int x = XOf(point);
    const int y = YOf(point);
    return std::array{y, x, x - y + kMaxSize - 1, x + y}[direction];
  }
  static constexpr int PlaceOf(Move point, Direction direction) {
    return (direction == kDown ? YOf(point) : XOf(point)) + Line::kMargin;
  }
  static constexpr Move PointOn(Direction direction, int index, int place) {
    const int along = place - Line::kMargin;
    if (direction == kDown) return PointAt(index, along);
    return PointAt(along,
                   std::array{index, 0, along - index + kMaxSize - 1, index - along}[direction]);
  }

  // Calls `visit(point)` for each empty point, by row and then by letter.
  template <typename Visitor>
  void ForEachEmpty(Visitor visit) const {
    for (int y = 0; y < size_; ++y) {
      for (uint32_t cells = empty_[kAcross][y]; cells != 0; cells &= cells - 1) {
        visit(PointOn(kAcross, y, std::countr_zero(cells)));
      }
    }
  }

  // The same for the empty points that have a stone within `reach` both across and down.
  template <typename Visitor>
  void ForEachNear(int reach, Visitor visit) const {
    std::array<uint32_t, kMaxSize> near{};
    for (int y = 0; y < size_; ++y) {
      uint32_t spread = stones_[kBlack][kAcross][y] | stones_[kWhite][kAcross][y];
      if (spread == 0) continue;
      for (int step = 0; step < reach; ++step) spread |= spread << 1 | spread >> 1;
      for (int row = std::max(y - reach, 0); row <= std::min(y + reach, size_ - 1); ++row) {
        near[row] |= spread;
      }
    }
    for (int y = 0; y < size_; ++y) {
      for (uint32_t cells = near[y] & empty_[kAcross][y]; cells != 0; cells &= cells - 1) {
        visit(PointAt(std::countr_zero(cells) - Line::kMargin, y));
      }
    }
  }

  bool operator==(const Board&) const = default;

 private:
  using Lines = std::array<std::array<uint32_t, kLines>, 4>;

  void Toggle(Move point, Side side) {
#pragma GCC unroll 4
    for (const Direction direction : kDirections) {
      const uint32_t bit = 1U << PlaceOf(point, direction);
      stones_[side][direction][LineIndex(point, direction)] ^= bit;
      empty_[direction][LineIndex(point, direction)] ^= bit;
    }
  }

  std::array<Lines, 2> stones_{};
  Lines empty_{};
  int size_;
  int count_ = 0;
};

}  // namespace leitai::gomoku
