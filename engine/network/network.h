// A network's weights, as integers, and the file that holds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/network/design.h"

namespace leitai::network {

// What stands for 1 in an activation, in a bias, and in a weight of the first or the last layer.
inline constexpr int kUnit = 1024;
// What stands for 1 in a weight that multiplies activations of the first layer.
inline constexpr int kHeadUnit = 512;
// The evaluation, and the promise of a move, that an output of 1 adds.
inline constexpr int kEvaluationUnit = 256;
inline constexpr int kPromiseUnit = 4096;

inline constexpr size_t kMaxFileBytes = 4 << 20;
// A file ends in the CRC-32 of all before it.
inline constexpr size_t kChecksumBytes = 4;

// Where each kind of weight lies in a network's one list of them.
struct Layout {
  // What turns the first layer's activations, the mover's view first, into the outputs.
  struct Head {
    // A row that adds to the output as it is, and then one for each unit of the second layer.
    size_t rows;
    // One for each of those rows.
    size_t biases;
    // One for each unit of the second layer.
    size_t outputs;
    // A row that gives a group's move its promise.
    size_t promises;
    size_t end;
  };

  size_t row(int input) const { return static_cast<size_t>(input) * width; }
  size_t biases() const { return row(design->inputs()); }
  Head head(Side mover) const;
  size_t size() const { return head(kSecond).end; }

  // The largest weight in a head's rows with which no sum overflows 32 bits.
  int max_head_weight() const;

  const Design* design;
  // The first layer's units for each side's view.
  int width;
};

struct Network {
  // The error is worded to follow the file's name. `design` must outlive the result.
  static absl::StatusOr<Network> Parse(const Design& design, std::string_view bytes);

  // Seeded noise, which plays badly but uses every part of the network.
  static Network Noise(const Design& design, int width, uint64_t seed);

  std::string Bytes() const;

  Layout layout;
  std::vector<int16_t> weights;
};

}  // namespace leitai::network
