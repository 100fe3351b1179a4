#pragma once

#include <atomic>
#include <mutex>

#include "engine/game/analysis.h"

namespace leitai {

// Lets built-in engines think for visitors, within bounds that keep them from starving the
// coordinator: one at a time, briefly, and at the lowest priority. Thread-safe.
class ThinkingRoom {
 public:
  static constexpr Duration kLongestThought = 5s;
  static constexpr int kMostHashMegabytes = 64;

  // Waits for its turn, and fails with ResourceExhausted if too many do. `limits` must have a time
  // for the move.
  absl::StatusOr<Analysis> Think(const EngineType& type, const Settings& settings,
                                 const Position& position, const Limits& limits, uint64_t seed);

 private:
  static constexpr int kMostInside = 8;

  std::atomic<int> inside_ = 0;
  std::timed_mutex turn_;
};

}  // namespace leitai
