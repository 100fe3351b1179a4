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

// So many percent of the nodes and the time, for one of several searches for a move.
Limits PartOf(Limits limits, int percent);

// What has gone on a move before its search begins.
struct Spent {
  TimePoint start = Now();
  int64_t nodes = 0;
};

// Decides when a search stops.
class Budget {
 public:
  // `control` must outlive the budget. A `flexible` one gives doubt more of a
  // clock's time.
  Budget(const Limits& limits, const SearchControl& control, bool flexible = false,
         TimePoint start = Now());

  // Whether to abandon the depth in hand, with `nodes` visited.
  bool Exhausted(int64_t nodes) const;

  // The node count at which to ask Exhausted again.
  int64_t NextCheck(int64_t nodes) const;

  // Whether there is time to begin another depth.
  bool AllowsAnotherDepth(const Doubt& doubt) const;

 private:
  const SearchControl* control_;
  int64_t max_nodes_;
  bool flexible_;
  TimePoint start_;
  // How long after the start a depth may usually begin.
  std::optional<Duration> last_start_;
  TimePoint hard_stop_ = TimePoint::max();
};

}  // namespace leitai
