// A finished game, as files hold it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/game/game.h"

namespace leitai {

struct RecordedMove {
  // In the game's own notation.
  std::string text;
  // Part of the opening, and so no engine's choice.
  bool from_opening = false;
  Figures figures;
  std::optional<Duration> time;
};

struct Record {
  std::string event;
  std::string round;
  // YYYY-MM-DD; empty if unknown.
  std::string date;
  // By side.
  std::array<std::string, 2> players;
  std::array<std::string, 2> time_controls;
  // Empty for the normal start.
  std::string fen;
  std::vector<RecordedMove> moves;
  Result result = Result::kOngoing;
  std::string reason;
  // What went wrong, in a forfeit.
  std::string detail;
};

}  // namespace leitai
