#include "engine/search/budget.h"

#include <algorithm>
#include <limits>

namespace leitai {
namespace {

// From a tenth of a millisecond to one, by the engine.
constexpr int64_t kNodesBetweenChecks = 1024;
// The moves that a clock with no period is assumed still to cover.
constexpr int kMovesAhead = 25;
// Left on the clock for the moments when the operating system runs something else.
constexpr Duration kClockReserve = 50ms;

}  // namespace

Limits PartOf(Limits limits, int percent) {
  if (limits.nodes)
    limits.nodes = *limits.nodes / 100 * percent + *limits.nodes % 100 * percent / 100;
  if (limits.move_time) limits.move_time = *limits.move_time / 100 * percent;
  if (limits.clock) {
    TimeControl control = limits.clock->control();
    control.increment = control.increment / 100 * percent;
    limits.clock =
        Clock(control, limits.clock->remaining() / 100 * percent, limits.clock->moves_to_go());
  }
  return limits;
}

void Doubt::Note(const Thought& thought) {
  steady_depths_ = thought.move == move_ ? steady_depths_ + 1 : 0;
  move_ = thought.move;
  scores_ = {thought.figures.score, scores_[0], scores_[1]};
}

int Doubt::percent() const {
  const int fall = scores_[2] ? std::clamp(*scores_[2] - *scores_[0], -10, 50) : 0;
  return std::max(150 - 12 * steady_depths_, 70) * (100 + fall) / 100;
}

Budget::Budget(const Limits& limits, const SearchControl& control, bool flexible, TimePoint start)
    : control_(&control),
      max_nodes_(limits.nodes.value_or(std::numeric_limits<int64_t>::max())),
      flexible_(flexible),
      start_(start) {
  if (limits.clock) {
    const Clock& clock = *limits.clock;
    // Inside the reserve a move takes so little that even a small increment builds it up again.
    const Duration usable = std::max(clock.remaining() - kClockReserve, clock.remaining() / 32);
    const int moves =
        clock.moves_to_go() > 0 ? std::min(clock.moves_to_go(), kMovesAhead) : kMovesAhead;
    const Duration share = usable / moves + clock.control().increment * 3 / 4;
    // A depth takes several times as long as all before it, or about as long if it is selective.
    last_start_ = flexible ? share * 3 / 4 : share / 3;
    hard_stop_ = start_ + std::min((flexible ? 4 : 2) * share, usable / 2);
  }
  if (limits.move_time) {
    const Duration slack = std::min<Duration>(*limits.move_time / 10, 5ms);
    hard_stop_ = std::min(hard_stop_, start_ + *limits.move_time - slack);
  }
}

bool Budget::Exhausted(int64_t nodes) const {
  if (nodes >= max_nodes_) return true;
  if (control_->stop != nullptr && control_->stop->load(std::memory_order_relaxed)) return true;
  return Now() >= std::min(hard_stop_, control_->deadline);
}

int64_t Budget::NextCheck(int64_t nodes) const {
  return std::min(nodes + kNodesBetweenChecks, max_nodes_);
}

bool Budget::AllowsAnotherDepth(const Doubt& doubt) const {
  return !last_start_ || Now() - start_ < *last_start_ / 100 * (flexible_ ? doubt.percent() : 100);
}

}  // namespace leitai
