#include "engine/game/adjudication.h"

#include <cstdlib>

namespace leitai {

void Adjudicator::Note(Side mover, std::optional<int> score) {
  const auto extend = [](int& streak, bool holds) { streak = holds ? streak + 1 : 0; };
  extend(losing_streak_[mover], score && *score <= -rules_.resign_score);
  extend(losing_streak_[Other(mover)], score && *score >= rules_.resign_score);
  extend(level_streak_, score && std::abs(int64_t{*score}) <= rules_.draw_score);
}

Outcome Adjudicator::Judge(const Position& position) const {
  const Outcome outcome = position.outcome();
  return outcome.over() ? outcome : Adjudicate(position);
}

Outcome Adjudicator::Adjudicate(const Position& position) const {
  const int plies = position.plies();
  for (const Side side : kSides) {
    if (rules_.resign_moves > 0 && losing_streak_[side] >= 2 * rules_.resign_moves) {
      return LossFor(side, kAdjudicatedWin);
    }
  }
  if (rules_.draw_moves > 0 && level_streak_ >= 2 * rules_.draw_moves &&
      plies / 2 + position.moves_before_start() >= rules_.draw_after) {
    return {Result::kDraw, kAdjudicatedDraw};
  }
  if (plies >= (rules_.max_plies > 0 ? rules_.max_plies : kMaxGamePlies)) {
    return {Result::kDraw, kMaxPlies};
  }
  return {};
}

}  // namespace leitai
