#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/time.h"

namespace leitai {

struct TimeControl {
  // Reads "[MOVES/]BASE[+INCREMENT]": "10+0.1", "40/60", "1:30+1". Bare numbers are seconds.
  static absl::StatusOr<TimeControl> Parse(std::string_view text);
  std::string Text() const;

  Duration base{};
  Duration increment{};
  // The base is added again after this many moves; 0 if it is for the whole game.
  int period_moves = 0;
};

// One side's clock during a game.
class Clock {
 public:
  explicit Clock(const TimeControl& control) : Clock(control, control.base, control.period_moves) {}
  Clock(const TimeControl& control, Duration remaining, int moves_to_go)
      : control_(control), remaining_(remaining), moves_to_go_(moves_to_go) {}

  const TimeControl& control() const { return control_; }
  Duration remaining() const { return std::max(remaining_, Duration::zero()); }
  // Below zero after an overrun that the referee's margin forgave.
  Duration balance() const { return remaining_; }
  // Until more time is added; 0 if none will be.
  int moves_to_go() const { return moves_to_go_; }

  // Accounts for a move. An overrun stays owed, so a margin cannot be spent again on every move.
  void Charge(Duration spent);

 private:
  TimeControl control_;
  Duration remaining_;
  int moves_to_go_;
};

}  // namespace leitai
