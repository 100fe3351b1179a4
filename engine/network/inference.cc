#include "engine/network/inference.h"

#include <algorithm>
#include <bit>

namespace leitai::network {
namespace {

constexpr int kMaxHeadRows = 64;
// Leaves an evaluation room to be scaled in 32 bits.
constexpr int64_t kMaxCorrection = 20000;

}  // namespace

Inference::Inference(const Network& network, const Kernels& kernels) : kernels_(kernels) {
  const Layout& layout = network.layout;
  const Design& design = *layout.design;
  const int width = layout.width;
  const int16_t* weights = network.weights.data();
  const auto append = [&](size_t start, Weights& to) {
    to.insert(to.end(), weights + start, weights + start + width);
  };
  rows_.reserve(2 * layout.biases());
  for (int input = 0; input < design.inputs(); ++input) {
    append(layout.row(input), rows_);
    append(layout.row(design.flipped[input]), rows_);
  }
  // With half a step more, the shift rounds to the nearest.
  for (int unit = 0; unit < 2 * width; ++unit)
    biases_.values[unit] = weights[layout.biases() + unit % width] + (1 << design.pool_shift) / 2;
  layer_ = {rows_.data(), biases_.values.data(), 2 * width, design.pool_shift};
  const bool is_pooled = design.max_groups > 1;
  ceiling_ = is_pooled ? INT16_MAX : kUnit;
  if (is_pooled) {
    std::fill_n(rows_.begin(), 2 * width, 0);
  } else {
    empty_ = biases_;
  }

  for (const Side mover : kSides) {
    const Layout::Head places = layout.head(mover);
    Head& head = heads_[mover];
    const auto append_views = [&](size_t row, Weights& to) {
      append(row + (mover == kFirst ? 0 : width), to);
      append(row + (mover == kFirst ? width : 0), to);
    };
    for (size_t row = places.rows; row < places.biases; row += 2 * width)
      append_views(row, head.rows);
    head.biases.assign(weights + places.biases, weights + places.outputs);
    head.outputs.assign(weights + places.outputs, weights + places.promises);
    append_views(places.promises, head.promises);
  }
}

void Inference::Promises(std::span<const Cell> cells, Side mover, int32_t* promises) const {
  kernels_.weigh_cells(layer_, cells, heads_[mover].promises.data(), promises);
  static_assert(kUnit * kHeadUnit % kPromiseUnit == 0);
  const int shift =
      std::countr_zero(unsigned{kUnit * kHeadUnit / kPromiseUnit}) - layer_.pool_shift;
  for (size_t i = 0; i < cells.size(); ++i) promises[i] >>= shift;
}

int Inference::Correction(const Accumulator& accumulator, Side mover) const {
  const Head& head = heads_[mover];
  const int count = static_cast<int>(head.biases.size());
  std::array<int32_t, kMaxHeadRows> sums;
  kernels_.weigh_values(accumulator.values.data(), ceiling_, head.rows.data(), layer_.size, count,
                        sums.data());
  const auto unit_value = [&](int row) -> int64_t {
    return (sums[row] >> std::countr_zero(unsigned{kHeadUnit})) + head.biases[row];
  };
  int64_t output = unit_value(0) * kUnit;
  for (int row = 1; row < count; ++row)
    output += std::max<int64_t>(unit_value(row), 0) * head.outputs[row - 1];
  return static_cast<int>(
      std::clamp(output / (kUnit * kUnit / kEvaluationUnit), -kMaxCorrection, kMaxCorrection));
}

}  // namespace leitai::network
