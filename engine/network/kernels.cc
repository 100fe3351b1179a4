#include "engine/network/kernels.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "engine/network/network.h"

// Rows are too short to gain from vectors of more than 256 bits.
#define HWY_DISABLED_TARGETS (HWY_AVX2 - 1)
// Highway compiles this file once more for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/network/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leitai::network::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<int16_t, 16> kNarrow;
constexpr hn::CappedTag<int32_t, 8> kWide;
using Narrow = hn::Vec<decltype(kNarrow)>;
using Wide = hn::Vec<decltype(kWide)>;

HWY_INLINE Narrow Read(const int16_t* from) { return hn::Load(kNarrow, from); }

HWY_INLINE Narrow Clamped(Narrow values, int16_t ceiling) {
  return hn::Min(hn::Max(values, hn::Zero(kNarrow)), hn::Set(kNarrow, ceiling));
}

HWY_INLINE int32_t Total(Wide even, Wide odd) {
  return hn::GetLane(hn::SumOfLanes(kWide, hn::Add(even, odd)));
}

// Four vectors at a time stay in registers while all the terms go by.
void AddTerms(const FirstLayer& layer, const int16_t* from, std::span<const Term> terms,
              int16_t* to) {
  const size_t lanes = hn::Lanes(kNarrow);
  const size_t size = layer.size;
  for (size_t at = 0; at < size; at += 4 * lanes) {
    Narrow a = Read(from + at);
    Narrow b = Read(from + at + lanes);
    Narrow c = Read(from + at + 2 * lanes);
    Narrow d = Read(from + at + 3 * lanes);
    for (const Term& term : terms) {
      const int16_t* row = layer.rows + term.input * size + at;
      const Narrow count = hn::Set(kNarrow, term.count);
      a = hn::Add(a, hn::Mul(count, Read(row)));
      b = hn::Add(b, hn::Mul(count, Read(row + lanes)));
      c = hn::Add(c, hn::Mul(count, Read(row + 2 * lanes)));
      d = hn::Add(d, hn::Mul(count, Read(row + 3 * lanes)));
    }
    hn::Store(a, kNarrow, to + at);
    hn::Store(b, kNarrow, to + at + lanes);
    hn::Store(c, kNarrow, to + at + 2 * lanes);
    hn::Store(d, kNarrow, to + at + 3 * lanes);
  }
}

// One vector of a cell's sums, whose part of each row starts at `rows`.
HWY_INLINE Narrow SumOf(const Cell& cell, const int16_t* rows, size_t size, Narrow biases) {
  const auto row = [&](int slot) { return rows + cell[slot] * size; };
  return hn::Add(hn::Add(hn::Add(biases, Read(row(0))), hn::Add(Read(row(1)), Read(row(2)))),
                 hn::Add(Read(row(3)), Read(row(4))));
}

HWY_INLINE Narrow Activation(Narrow sums, int shift) {
  return hn::ShiftRightSame(Clamped(sums, kUnit), shift);
}

// What a change adds to one vector of the total.
HWY_INLINE Narrow Difference(const FirstLayer& layer, const int16_t* rows, Narrow biases,
                             const CellChange& change) {
  const size_t size = layer.size;
  const Narrow before = SumOf(change.cell, rows, size, biases);
  const Narrow after =
      hn::Add(hn::Sub(before, Read(rows + change.before * size)), Read(rows + change.after * size));
  return hn::Sub(Activation(after, layer.pool_shift), Activation(before, layer.pool_shift));
}

void ChangeCells(const FirstLayer& layer, const int16_t* from, std::span<const CellChange> changes,
                 int16_t* to) {
  const int lanes = static_cast<int>(hn::Lanes(kNarrow));
  for (int at = 0; at < layer.size; at += 2 * lanes) {
    Narrow a = Read(from + at);
    Narrow b = Read(from + at + lanes);
    const Narrow a_biases = Read(layer.biases + at);
    const Narrow b_biases = Read(layer.biases + at + lanes);
    for (const CellChange& change : changes) {
      a = hn::Add(a, Difference(layer, layer.rows + at, a_biases, change));
      b = hn::Add(b, Difference(layer, layer.rows + at + lanes, b_biases, change));
    }
    hn::Store(a, kNarrow, to + at);
    hn::Store(b, kNarrow, to + at + lanes);
  }
}

void WeighCells(const FirstLayer& layer, std::span<const Cell> cells, const int16_t* weights,
                int32_t* products) {
  const size_t size = layer.size;
  for (const Cell& cell : cells) {
    Wide even = hn::Zero(kWide);
    Wide odd = hn::Zero(kWide);
    for (size_t at = 0; at < size; at += hn::Lanes(kNarrow)) {
      const Narrow active =
          Activation(SumOf(cell, layer.rows + at, size, Read(layer.biases + at)), layer.pool_shift);
      even = hn::ReorderWidenMulAccumulate(kWide, active, Read(weights + at), even, odd);
    }
    *products++ = Total(even, odd);
  }
}

void WeighValues(const int16_t* values, int16_t ceiling, const int16_t* weights, int size,
                 int count, int32_t* products) {
  const int lanes = static_cast<int>(hn::Lanes(kNarrow));
  alignas(64) std::array<int16_t, kMaxRowSize> active;
  for (int at = 0; at < size; at += lanes)
    hn::Store(Clamped(Read(values + at), ceiling), kNarrow, &active[at]);
  for (int row = 0; row < count; ++row, weights += size) {
    Wide even = hn::Zero(kWide);
    Wide odd = hn::Zero(kWide);
    for (int at = 0; at < size; at += 2 * lanes) {
      even = hn::ReorderWidenMulAccumulate(kWide, Read(&active[at]), Read(weights + at), even, odd);
      even = hn::ReorderWidenMulAccumulate(kWide, Read(&active[at + lanes]),
                                           Read(weights + at + lanes), even, odd);
    }
    products[row] = Total(even, odd);
  }
}

}  // namespace

const Kernels* OwnKernels() {
  static const Kernels kKernels = {hwy::TargetName(HWY_TARGET), AddTerms, ChangeCells, WeighCells,
                                   WeighValues};
  return &kKernels;
}

}  // namespace leitai::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leitai::network {

HWY_EXPORT(OwnKernels);  // NOLINT(modernize-avoid-c-arrays, readability-identifier-naming)

const Kernels& Kernels::Portable() { return *HWY_STATIC_DISPATCH(OwnKernels)(); }

const Kernels& Kernels::Chosen() {
  static const Kernels& chosen = []() -> const Kernels& {
    const char* choice = std::getenv("LEITAI_CPU");
    if (choice != nullptr && std::string_view(choice) == "portable") return Portable();
    return *HWY_DYNAMIC_DISPATCH(OwnKernels)();
  }();
  return chosen;
}

}  // namespace leitai::network
#endif
