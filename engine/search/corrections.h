// Correction history: how far searches have ended from the evaluation, in positions that have a
// part of the board in common. What it learns lasts for the game.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "engine/search/tree.h"

namespace leitai {

template <typename Tree>
class Corrections {
 public:
  void Clear() { tables_ = {}; }

  // What to add to the mover's evaluation.
  int Of(const Tree& tree) const {
    int sum = 0;
    for (size_t part = 0; part < kParts; ++part) sum += tables_[part][Slot(tree, part)];
    return sum / kStepsPerPoint;
  }

  // A search of this depth has ended `error` above the corrected evaluation.
  void Learn(const Tree& tree, int error, int depth) {
    const int bonus = std::clamp(error * depth / 8, -kLimit / 4, kLimit / 4);
    for (size_t part = 0; part < kParts; ++part) {
      int16_t& correction = tables_[part][Slot(tree, part)];
      correction += bonus - correction * std::abs(bonus) / kLimit;
    }
  }

 private:
  static constexpr size_t kParts = std::tuple_size_v<typename Tree::PartKeys>;
  static constexpr size_t kKeys = 1 << 13;
  static constexpr int kLimit = 1024;
  static constexpr int kStepsPerPoint = 14;

  static size_t Slot(const Tree& tree, size_t part) {
    return 2 * (tree.part_keys()[part] % kKeys) + tree.turn();
  }

  std::array<std::array<int16_t, 2 * kKeys>, kParts> tables_{};
};

}  // namespace leitai
