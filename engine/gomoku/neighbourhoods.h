// The stones around each point, as the inputs of Gomoku's network.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/gomoku/board.h"
#include "engine/network/kernels.h"

namespace leitai::gomoku {

// A point has five neighbourhoods of eight points: the four lines through it, and the knight's
// moves from it. A neighbourhood's code has two bits for each point, as a line of ShapeTables has.
inline constexpr int kNeighbourhoods = 5;
inline constexpr int kKnightsMoves = 4;

// Numbers the codes, so that those which a symmetry of the board turns into each other are one
// input. Those without a stone are input 0. Built on first use, and safe to share between threads.
class NeighbourhoodInputs {
 public:
  static const NeighbourhoodInputs& Get();

  uint16_t Of(int neighbourhood, uint16_t code) const { return inputs_[neighbourhood / 2][code]; }

  // As in network::Design. A line's family is the two sides' shapes in it, and that of the knight's
  // moves is how many stones each side has there.
  std::vector<uint16_t> flipped;
  std::vector<uint16_t> families;

 private:
  NeighbourhoodInputs();

  // For rows and columns, for diagonals, and for knight's moves.
  std::array<std::array<uint16_t, 1 << 16>, 3> inputs_{};
};

// Keeps each point's inputs up to date.
class Neighbourhoods {
 public:
  // The most changes that one stone makes.
  static constexpr size_t kMaxChanges = 9 * kNeighbourhoods;

  // Gives an empty board.
  void Clear(int size);

  // Writes the changes to the empty points from `changes` on, with room for kMaxChanges, and gives
  // their end. The point itself loses all its inputs.
  network::CellChange* Put(Move point, Side side, network::CellChange* changes);
  void Remove(Move point, Side side);

  const network::Cell& cell(Move point) const { return spots_[Code(point) + kMargin].cell; }

 private:
  // So that every neighbour of a point has a spot.
  static constexpr int kMargin = 4 * kRowStride + 4;

  struct Spot {
    network::Cell cell;
    std::array<uint16_t, kNeighbourhoods> codes;
    // It is on the board, and empty.
    uint16_t is_open;
  };

  template <typename Visitor>
  void Toggle(Move point, Side side, Visitor visit);

  const NeighbourhoodInputs& inputs_ = NeighbourhoodInputs::Get();
  std::array<Spot, kPointCodes + 2 * kMargin> spots_;
};

}  // namespace leitai::gomoku
