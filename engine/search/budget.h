#pragma once

#include <cstdint>

#include "engine/game/engine.h"

namespace leitai {

// Decides when a search stops.
class Budget {
 public:
  // Starts the clock. `oversight` must outlive the budget.
  Budget(const Limits& limits, const Oversight& oversight);

  // Whether to abandon the depth in hand, with `nodes` visited.
  bool Exhausted(int64_t nodes) const;

  // The node count at which to ask Exhausted again.
  int64_t NextCheck(int64_t nodes) const;

  // Whether there is time to begin another depth.
  bool AllowsAnotherDepth() const;

 private:
  const Oversight* oversight_;
  int64_t most_nodes_;
  TimePoint last_start_ = TimePoint::max();
  TimePoint hard_stop_ = TimePoint::max();
};

}  // namespace leitai
