#include "engine/search/budget.h"

#include <algorithm>
#include <limits>

namespace leitai {
namespace {

// About a tenth of a millisecond.
constexpr int64_t kNodesBetweenChecks = 1024;
// The moves that a clock with no period is assumed still to cover.
constexpr int kMovesAhead = 25;
// Left on the clock for the moments when the operating system runs something else.
constexpr Duration kClockReserve = 50ms;

}  // namespace

Budget::Budget(const Limits& limits, const Oversight& oversight)
    : oversight_(&oversight),
      most_nodes_(limits.nodes.value_or(std::numeric_limits<int64_t>::max())) {
  if (!limits.timed()) return;
  const TimePoint start = Now();
  if (limits.clock) {
    const Clock& clock = *limits.clock;
    const Duration usable = clock.remaining() - std::min(kClockReserve, clock.remaining() * 3 / 4);
    const int moves =
        clock.moves_to_go() > 0 ? std::min(clock.moves_to_go(), kMovesAhead) : kMovesAhead;
    const Duration share = usable / moves + clock.control().increment * 3 / 4;
    // A depth takes several times as long as all before it.
    last_start_ = start + share / 3;
    hard_stop_ = start + std::min(2 * share, usable / 2);
  }
  if (limits.move_time) {
    const Duration slack = std::min<Duration>(*limits.move_time / 10, 5ms);
    hard_stop_ = std::min(hard_stop_, start + *limits.move_time - slack);
  }
}

bool Budget::Exhausted(int64_t nodes) const {
  if (nodes >= most_nodes_) return true;
  if (oversight_->stop != nullptr && oversight_->stop->load(std::memory_order_relaxed)) return true;
  return Now() >= std::min(hard_stop_, oversight_->deadline);
}

int64_t Budget::NextCheck(int64_t nodes) const {
  return std::min(nodes + kNodesBetweenChecks, most_nodes_);
}

bool Budget::AllowsAnotherDepth() const { return Now() < last_start_; }

}  // namespace leitai
