// The network's inner loops, built for each instruction set. They use integers alone, so all give
// the same results.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/network/design.h"

namespace leitai::network {

inline constexpr int kMaxRowSize = 256;

// The first layer. Each row has the first side's view and then the second's, and is aligned to 64
// bytes.
struct FirstLayer {
  const int16_t* rows;
  const int16_t* biases;
  // Of a row.
  int size;
  int pool_shift;
};

// A group of five inputs, each present once.
using Cell = std::array<uint16_t, 5>;

// One input of a cell is replaced.
struct alignas(16) CellChange {
  // As it was.
  Cell cell;
  uint16_t before;
  uint16_t after;
};

struct Kernels {
  // The fastest that this processor can run, unless $LEITAI_CPU is "portable".
  static const Kernels& Chosen();
  // Those for any processor.
  static const Kernels& Portable();

  // The instruction set.
  const char* name;
  // to = from + the terms' rows. The layer's size must be a multiple of 64.
  void (*add_terms)(const FirstLayer&, const int16_t* from, std::span<const Term>, int16_t* to);
  // to = from + what the changes add to their groups' activations.
  void (*change_cells)(const FirstLayer&, const int16_t* from, std::span<const CellChange>,
                       int16_t* to);
  // For each group, the dot product of its activations with `weights`.
  void (*weigh_cells)(const FirstLayer&, std::span<const Cell>, const int16_t* weights,
                      int32_t* products);
  // The dot products of `values`, clamped to 0..ceiling, with `count` rows of `size` weights.
  void (*weigh_values)(const int16_t* values, int16_t ceiling, const int16_t* weights, int size,
                       int count, int32_t* products);
};

}  // namespace leitai::network
