// What the readers of all forms give: a game as it is written, before any of it is checked.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/record.h"

namespace leitai {

struct DraftMove {
  // Its text is in any notation.
  RecordedMove move;
  int64_t line = 0;
  // Who makes it, if the file says.
  std::optional<Side> side;
};

struct Draft {
  int64_t line = 0;
  // Empty if nothing in the file tells.
  std::string game;
  // Those that the file names.
  SettingTexts rules;
  // All but its moves.
  Record record;
  std::vector<DraftMove> moves;
  // The file claims no result that can be used, so the board's is taken.
  bool result_from_board = false;
};

using DraftVisitor = std::function<absl::Status(Draft)>;

// The space of Chinese input methods.
inline constexpr std::string_view kWideSpace = "\u3000";

// A decoded file, read from start to end.
class Cursor {
 public:
  Cursor(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }
  char peek() const { return done() ? '\0' : rest_.front(); }
  int64_t line() const { return line_; }
  // Whether only white space has been taken from this line.
  bool at_line_start() const { return at_line_start_; }

  // Each takes as much as there is.
  std::string_view Take(size_t bytes);
  std::string_view TakeLine();
  void SkipSpace();

  // "file:line".
  std::string Place(int64_t line) const { return fmt::format("{}:{}", name_, line); }
  absl::Status Here(const absl::Status& status) const {
    return status.ok() ? status : At(Place(line_), status);
  }

 private:
  std::string_view rest_;
  std::string_view name_;
  int64_t line_ = 1;
  bool at_line_start_ = true;
};

// Adds a move, unless the game would pass kLongestGame.
absl::Status AddMove(Draft& draft, DraftMove move);

// The error for something longer than kLongestRecordText, or that never ends.
absl::Status Unclosed(std::string_view what);

absl::Status TooDeep();

// YYYY-MM-DD from the likes of "1997.4.21 10:00"; empty unless all three parts are there.
std::string ReadDate(std::string_view text);

}  // namespace leitai
