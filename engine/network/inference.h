// Runs a network. A game keeps the first layer's sums up to date, move by move, with the calls
// here.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

#include "engine/network/kernels.h"
#include "engine/network/network.h"

namespace leitai::network {

// Both sides' views: with one group its sums before the activation, and with more the total of
// their activations.
struct alignas(64) Accumulator {
  std::array<int16_t, kMaxRowSize> values;
};

// Immutable.
class Inference {
 public:
  explicit Inference(const Network& network, const Kernels& kernels = Kernels::Chosen());
  Inference(const Inference&) = delete;
  Inference& operator=(const Inference&) = delete;

  // That of no input.
  const Accumulator& empty() const { return empty_; }

  // For a design with one group. `to` may be `from`.
  void Add(const Accumulator& from, std::span<const Term> terms, Accumulator& to) const {
    kernels_.add_terms(layer_, from.values.data(), terms, to.values.data());
  }

  // For a design whose groups are Cells. There input 0 stands for none, and has no weights.
  void Change(const Accumulator& from, std::span<const CellChange> changes, Accumulator& to) const {
    kernels_.change_cells(layer_, from.values.data(), changes, to.values.data());
  }
  // What the network adds to the promise of each group's move.
  void Promises(std::span<const Cell> cells, Side mover, int32_t* promises) const;

  // What the network adds to the mover's evaluation.
  int Correction(const Accumulator& accumulator, Side mover) const;

 private:
  using Weights = std::vector<int16_t, boost::alignment::aligned_allocator<int16_t, 64>>;

  // As in Layout, but with the first side's view first.
  struct Head {
    Weights rows;
    std::vector<int> biases;
    std::vector<int> outputs;
    Weights promises;
  };

  const Kernels& kernels_;
  Weights rows_;
  Accumulator biases_{};
  Accumulator empty_{};
  FirstLayer layer_;
  int16_t ceiling_;
  std::array<Head, 2> heads_;
};

}  // namespace leitai::network
