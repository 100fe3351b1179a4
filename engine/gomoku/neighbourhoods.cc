#include "engine/gomoku/neighbourhoods.h"

#include <algorithm>
#include <bit>

#include "engine/gomoku/shapes.h"

namespace leitai::gomoku {
namespace {

struct Offset {
  int x;
  int y;
};

// By neighbourhood, in the order of a code's bits. The knight's moves go round the point.
constexpr auto kNeighbours = [] {
  constexpr std::array<Offset, 4> kSteps = {{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
  std::array<std::array<Offset, 8>, kNeighbourhoods> offsets{};
  for (int line = 0; line < kKnightsMoves; ++line) {
    for (int i = 0; i < 8; ++i) {
      const int steps = i < 4 ? i - 4 : i - 3;
      offsets[line][i] = {steps * kSteps[line].x, steps * kSteps[line].y};
    }
  }
  offsets[kKnightsMoves] = {
      {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};
  return offsets;
}();

constexpr uint16_t kLowBits = 0x5555;

uint16_t Reversed(uint16_t code) {
  uint16_t reversed = 0;
  for (int i = 0; i < 8; ++i) reversed |= (code >> 2 * i & 3) << 2 * (7 - i);
  return reversed;
}

uint16_t WithColoursSwapped(uint16_t code) {
  return (code & kLowBits) << 1 | (code >> 1 & kLowBits);
}

// A line leaves the board only outward. A knight's move off the board counts as an empty point.
bool CanOccur(uint16_t code, bool is_line) {
  const int walls = code & code >> 1 & kLowBits;
  const int outward = (walls & 0x00FF) >> 2 | (walls & 0x3F00) << 2;
  return is_line ? (outward & ~walls) == 0 : walls == 0;
}

uint16_t LeastImage(uint16_t code, bool is_line) {
  uint16_t least = code;
  for (int turns = 0; turns < (is_line ? 1 : 4); ++turns) {
    const uint16_t turned = std::rotl(code, 4 * turns);
    least = std::min({least, turned, Reversed(turned)});
  }
  return least;
}

uint16_t FamilyOf(uint16_t code, bool is_line) {
  if (is_line) {
    const uint64_t line = (code & 0xFF) | (code & 0xFF00) << 2;
    return ShapeTables::For(Rule::kFreestyle).ShapesAt<4>(line, 4);
  }
  return 256 + 9 * std::popcount<uint16_t>(code & kLowBits) +
         std::popcount<uint16_t>(code >> 1 & kLowBits);
}

}  // namespace

const NeighbourhoodInputs& NeighbourhoodInputs::Get() {
  static const NeighbourhoodInputs kInputs;
  return kInputs;
}

NeighbourhoodInputs::NeighbourhoodInputs() : flipped(1), families(1) {
  for (auto& inputs : inputs_) {
    const bool is_line = &inputs != &inputs_.back();
    std::vector<uint16_t> codes;
    for (int code = 0; code < std::ssize(inputs); ++code) {
      if (((code ^ code >> 1) & kLowBits) == 0 || !CanOccur(code, is_line)) continue;
      if (const uint16_t least = LeastImage(code, is_line); least < code) {
        inputs[code] = inputs[least];
        continue;
      }
      inputs[code] = families.size();
      families.push_back(FamilyOf(code, is_line));
      codes.push_back(code);
    }
    for (const uint16_t code : codes) flipped.push_back(inputs[WithColoursSwapped(code)]);
  }
}

void Neighbourhoods::Clear(int size) {
  spots_.fill({});
  // By coordinate and its step along a line: the part of the line's code that is off the board.
  const auto walls = [size](int at, int step) {
    uint16_t code = 0;
    for (int i = 0; i < 8; ++i) {
      if (const int other = at + step * kNeighbours[0][i].x; other < 0 || other >= size)
        code |= ShapeTables::kWall << 2 * i;
    }
    return code;
  };
  std::array<uint16_t, kMaxSize> rising;
  for (int x = 0; x < size; ++x) rising[x] = walls(x, 1);
  for (int y = 0; y < size; ++y) {
    const uint16_t falling = walls(y, -1);
    for (int x = 0; x < size; ++x) {
      Spot& spot = spots_[Code(PointAt(x, y)) + kMargin];
      spot.codes = {rising[x], rising[y], static_cast<uint16_t>(rising[x] | rising[y]),
                    static_cast<uint16_t>(rising[x] | falling), 0};
      spot.is_open = 1;
    }
  }
}

// Calls `visit(spot, neighbourhood, input)` before each of the spot's inputs is replaced.
template <typename Visitor>
void Neighbourhoods::Toggle(Move point, Side side, Visitor visit) {
  Spot* const centre = &spots_[Code(point) + kMargin];
  const NeighbourhoodInputs& inputs = inputs_;
#pragma GCC unroll 5
  for (int neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const auto [x, y] = kNeighbours[neighbourhood][i];
      Spot& spot = centre[-(y * kRowStride + x)];
      const uint16_t code = spot.codes[neighbourhood] ^= (side + 1) << 2 * i;
      const uint16_t input = inputs.Of(neighbourhood, code);
      visit(spot, neighbourhood, input);
      spot.cell[neighbourhood] = input;
    }
  }
}

network::CellChange* Neighbourhoods::Put(Move point, Side side, network::CellChange* changes) {
  Spot& centre = spots_[Code(point) + kMargin];
  centre.is_open = 0;
  network::Cell left = centre.cell;
  for (uint16_t& input : left) {
    *changes = {left, input, 0};
    changes += input != 0 ? 1 : 0;
    input = 0;
  }
  Toggle(point, side, [&](const Spot& spot, int neighbourhood, uint16_t input) {
    changes->cell = spot.cell;
    changes->before = spot.cell[neighbourhood];
    changes->after = input;
    changes += spot.is_open;
  });
  return changes;
}

void Neighbourhoods::Remove(Move point, Side side) {
  spots_[Code(point) + kMargin].is_open = 1;
  Toggle(point, side, [](const Spot&, int, uint16_t) {});
}

}  // namespace leitai::gomoku
