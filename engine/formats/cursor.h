#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "engine/formats/game_file.h"

namespace leitai {

// The space of Chinese input methods.
inline constexpr std::string_view kWideSpace = "\u3000";

// A decoded file, read from start to end.
class Cursor {
 public:
  Cursor(std::string_view text, std::string_view name) : rest_(text), name_(name) {}
  // Holds only a window of the file, which must outlive the cursor.
  Cursor(GameFile& file, std::string_view name);

  // All that is left, or more than twice kMaxRecordTextLength of it.
  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }
  char peek() const { return done() ? '\0' : rest_.front(); }
  std::string_view name() const { return name_; }
  int64_t line() const { return line_; }
  // Whether only white space has been taken from this line.
  bool at_line_start() const { return at_line_start_; }
  // Why the text ended before the file did, if it did.
  const absl::Status& failure() const { return failure_; }

  // Each takes as much as there is. Of a line that is longer than the window, the start is given.
  std::string_view Take(size_t bytes);
  std::string_view TakeLine();
  void SkipSpace();

  // Frees the text that was taken. Until then, all that the cursor gave stays valid.
  void Forget();

  // "file:line".
  std::string Place(int64_t line) const { return fmt::format("{}:{}", name_, line); }
  absl::Status Here(const absl::Status& status) const {
    return status.ok() ? status : At(Place(line_), status);
  }

 private:
  void Refill();

  // Null once all of it was read.
  GameFile* file_ = nullptr;
  std::deque<std::string> windows_;
  absl::Status failure_;
  std::string_view rest_;
  std::string_view name_;
  int64_t line_ = 1;
  bool at_line_start_ = true;
};

}  // namespace leitai
