// What the readers of all forms give: a game as it is written, before any of it is checked.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/cursor.h"
#include "engine/formats/record.h"

namespace leitai {

struct DraftMove {
  // Its text is in any notation.
  RecordedMove move;
  int64_t line = 0;
  // Who makes it, if the file says.
  std::optional<Side> side;
};

// Moves that take the place of the rest of another line of play.
struct Variation {
  // The main line, or an earlier variation.
  int parent;
  // The plies of the game before its first move.
  size_t start;
  std::vector<DraftMove> moves;
};

inline constexpr int kMainLine = -1;

struct Draft {
  // The plies of the game up to the end of a variation, or of the main line.
  size_t PliesOf(int variation) const;
  std::vector<const DraftMove*> MovesOf(int variation) const;

  int64_t line = 0;
  // Empty if nothing in the file tells.
  std::string game;
  // Those that the file names.
  SettingTexts rules;
  // All but its moves.
  Record record;
  std::vector<DraftMove> moves;
  std::vector<Variation> variations;
  // The board's result stands above the file's.
  bool result_from_board = false;
  // The file says that the game was won. Unless the board shows that, the side to move forfeited.
  bool is_decided = false;
};

// Gets each game, or why it cannot be read. The reader goes on with the next unless this fails,
// and returns at the end of the text or where a game in another form starts a line.
using DraftVisitor = std::function<absl::Status(absl::StatusOr<Draft>)>;

// Adds a move, unless the game would pass kMaxGamePlies.
absl::Status AddMove(Draft& draft, DraftMove move, int variation = kMainLine);

// The error for something longer than kMaxRecordTextLength, or that never ends.
absl::Status Unclosed(std::string_view what);

absl::Status TooDeep();

// YYYY-MM-DD from the likes of "1997.4.21 10:00"; empty unless all three parts are there.
std::string ReadDate(std::string_view text);

}  // namespace leitai
