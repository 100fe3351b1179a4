#include "engine/formats/draft.h"

#include <algorithm>
#include <chrono>

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/formats/reader.h"
#include "engine/game/adjudication.h"

namespace leitai {

std::string_view Cursor::Take(size_t bytes) {
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(taken.size());
  for (const char c : taken) {
    if (c == '\n') ++line_;
    at_line_start_ = c == '\n' || (at_line_start_ && absl::ascii_isspace(c));
  }
  return taken;
}

std::string_view Cursor::TakeLine() {
  const std::string_view line = Take(rest_.find('\n'));
  Take(1);
  return line;
}

void Cursor::SkipSpace() {
  while (true) {
    if (absl::ascii_isspace(peek())) {
      Take(1);
    } else if (rest_.starts_with(kWideSpace)) {
      rest_.remove_prefix(kWideSpace.size());
    } else {
      return;
    }
  }
}

absl::Status AddMove(Draft& draft, DraftMove move) {
  if (draft.moves.size() == kLongestGame) {
    return BadInput("the game is longer than the limit of {} plies", kLongestGame);
  }
  draft.moves.push_back(std::move(move));
  return absl::OkStatus();
}

absl::Status Unclosed(std::string_view what) {
  return BadInput("{} is not closed, or is longer than the limit of {} KiB", what,
                  kLongestRecordText / kKibibyte);
}

absl::Status TooDeep() {
  return BadInput("variations are nested deeper than the limit of {}", kDeepestVariation);
}

std::string ReadDate(std::string_view text) {
  std::array<int, 3> parts{};
  for (int& part : parts) {
    const std::optional<int64_t> number = ToInt(TakeWord(text, ".-/, T"));
    if (!number || *number < 1 || *number > 9999) return "";
    part = static_cast<int>(*number);
  }
  const auto [year, month, day] = parts;
  if (year < 1000 || month > 12 || day > 31) return "";
  if (!(std::chrono::year(year) / month / day).ok()) return "";
  return fmt::format("{}-{:02}-{:02}", year, month, day);
}

}  // namespace leitai
