#include "engine/gomoku/notation.h"

#include <absl/strings/ascii.h>

namespace leitai::gomoku {

std::string PointText(Move point) {
  return static_cast<char>('a' + XOf(point)) + std::to_string(YOf(point) + 1);
}

std::optional<Coordinates> TakePoint(std::string_view& text) {
  constexpr size_t kMaxPointLength = 4;
  if (text.size() < 2 || !absl::ascii_isalpha(text[0]) || !absl::ascii_isdigit(text[1])) {
    return std::nullopt;
  }
  int number = 0;
  size_t length = 1;
  for (; length < std::min(text.size(), kMaxPointLength) && absl::ascii_isdigit(text[length]);
       ++length) {
    number = number * 10 + (text[length] - '0');
  }
  const Coordinates point{absl::ascii_tolower(text[0]) - 'a', number - 1};
  text.remove_prefix(length);
  return point;
}

}  // namespace leitai::gomoku
