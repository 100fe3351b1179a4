// Ending a game before its rules do.
#pragma once

#include <array>
#include <optional>

#include "engine/game/position.h"

namespace leitai {

inline constexpr std::string_view kMaxPlies = "max_plies";
inline constexpr std::string_view kAdjudicatedWin = "adjudicated_win";
inline constexpr std::string_view kAdjudicatedDraw = "adjudicated_draw";

// No game is longer, whatever the rules' options, so that a record has a bound.
inline constexpr int kMaxGamePlies = 5000;

// A rule whose count is 0 is off.
struct AdjudicationRules {
  bool uses_scores() const { return resign_moves > 0 || draw_moves > 0; }

  // A draw at this many plies, the opening's included.
  int max_plies = 0;
  // A side loses once both engines have put it `resign_score` or more behind, for `resign_moves`
  // moves each.
  int resign_moves = 0;
  int resign_score = 0;
  // A draw once both engines have scored within `draw_score` of 0 for `draw_moves` moves each, and
  // `draw_after` moves have been played by each side, counting those before a FEN.
  int draw_moves = 0;
  int draw_score = 0;
  int draw_after = 0;
};

// Follows one game.
class Adjudicator {
 public:
  explicit Adjudicator(const AdjudicationRules& rules) : rules_(rules) {}

  // Notes the score that `mover` gave with its move. A move without one ends every streak.
  void Note(Side mover, std::optional<int> score);

  // The game's own verdict, or else an adjudication.
  Outcome Judge(const Position& position) const;
  // The adjudication alone, for a game that its rules do not end.
  Outcome Adjudicate(const Position& position) const;

 private:
  AdjudicationRules rules_;
  // In plies.
  std::array<int, 2> losing_streak_{};
  int level_streak_ = 0;
};

}  // namespace leitai
