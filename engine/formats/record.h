// A finished game, as files hold it, and the forms in which one is written.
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

// "+0.35/12 0.104s", as other runners write it: the mover's score in hundredths or "+M5" in plies,
// the depth and the time. "book" for a move of the opening.
std::string MoveComment(const RecordedMove& move);

// Each gives one game, to be followed directly by the next.
absl::StatusOr<std::string> PgnText(const Game& game, const Record& record);
absl::StatusOr<std::string> SgfText(const Game& game, const Record& record);

}  // namespace leitai
