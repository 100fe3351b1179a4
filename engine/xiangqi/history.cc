#include "engine/xiangqi/history.h"

#include "engine/xiangqi/chase.h"

namespace leitai::xiangqi {

Outcome History::FindAndJudgeCycle(size_t foreseen_plies) const {
  int occurrences = 1;
  for (size_t step = steps_.size(); step-- > 0 && !steps_[step].irreversible;) {
    if (steps_[step].key_before != board_.key()) continue;
    if (++occurrences == rules_.occurrences || steps_.size() - step < foreseen_plies) {
      return JudgeCycle(step);
    }
  }
  return {};
}

Outcome History::JudgeCycle(size_t first_step) const {
  // The cycle begins where it ends, so it can be played again from here.
  Board board = board_;
  std::array<bool, 2> always_checks = {true, true};
  for (size_t step = first_step; step < steps_.size(); ++step) {
    const Side mover = board.turn();
    board.Make(steps_[step].move);
    if (!board.InCheck(board.turn())) always_checks[mover] = false;
  }
  if (always_checks[kRed] != always_checks[kBlack]) {
    return LossFor(always_checks[kRed] ? kRed : kBlack, kPerpetualCheck);
  }
  if (rules_.chase && !always_checks[kRed]) {
    ChaseTracker tracker(board_);
    for (size_t step = first_step; step < steps_.size(); ++step) tracker.Follow(steps_[step].move);
    if (tracker.AlwaysChased(kRed) != tracker.AlwaysChased(kBlack)) {
      return LossFor(tracker.AlwaysChased(kRed) ? kRed : kBlack, kPerpetualChase);
    }
  }
  return {Result::kDraw, kRepetition};
}

}  // namespace leitai::xiangqi
