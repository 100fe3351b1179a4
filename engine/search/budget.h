#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "engine/game/engine.h"

namespace leitai {

// How unsure a search is of its move, from how its depths have gone.
class Doubt {
 public:
  // After each depth.
  void Note(const Thought& thought);

  // The time that the move deserves, in percent of the usual.
  int percent() const;

 private:
  std::optional<Move> move_;
  int steady_depths_ = 0;
  // The last three scores, the newest first.
  std::array<std::optional<int>, 3> scores_;
};

// Decides when a search stops.
class Budget {
 public:
  // Starts the clock. `oversight` must outlive the budget. A `flexible` one gives doubt more of a
  // clock's time.
  Budget(const Limits& limits, const Oversight& oversight, bool flexible = false);

  // Whether to abandon the depth in hand, with `nodes` visited.
  bool Exhausted(int64_t nodes) const;

  // The node count at which to ask Exhausted again.
  int64_t NextCheck(int64_t nodes) const;

  // Whether there is time to begin another depth.
  bool AllowsAnotherDepth(const Doubt& doubt) const;

 private:
  const Oversight* oversight_;
  int64_t most_nodes_;
  bool flexible_;
  TimePoint start_;
  // How long after the start a depth may usually begin.
  std::optional<Duration> last_start_;
  TimePoint hard_stop_ = TimePoint::max();
};

}  // namespace leitai
