#include "engine/formats/draft.h"

#include <algorithm>
#include <chrono>

#include "base/text.h"
#include "engine/formats/reader.h"
#include "engine/game/adjudication.h"

namespace leitai {

size_t Draft::PliesOf(int variation) const {
  if (variation == kMainLine) return moves.size();
  return variations[variation].start + variations[variation].moves.size();
}

std::vector<const DraftMove*> Draft::MovesOf(int variation) const {
  std::vector<const DraftMove*> path(PliesOf(variation));
  size_t end = path.size();
  for (; variation != kMainLine; variation = variations[variation].parent) {
    const Variation& part = variations[variation];
    for (; end > part.start; --end) path[end - 1] = &part.moves[end - 1 - part.start];
  }
  for (; end > 0; --end) path[end - 1] = &moves[end - 1];
  return path;
}

absl::Status AddMove(Draft& draft, DraftMove move, int variation) {
  if (draft.PliesOf(variation) >= kMaxGamePlies) {
    return BadInput("the game is longer than the limit of {} plies", kMaxGamePlies);
  }
  (variation == kMainLine ? draft.moves : draft.variations[variation].moves)
      .push_back(std::move(move));
  return absl::OkStatus();
}

absl::Status Unclosed(std::string_view what) {
  return BadInput("{} is not closed, or is longer than the limit of {} KiB", what,
                  kMaxRecordTextLength / kKibibyte);
}

absl::Status TooDeep() {
  return BadInput("variations are nested deeper than the limit of {}", kMaxVariationDepth);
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
