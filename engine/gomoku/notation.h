// Points as text: a letter and a number, "a1" being x = 0, y = 0. No letter is left out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/gomoku/board.h"

namespace leitai::gomoku {

// A place that may be off the board.
struct Coordinates {
  int x;
  int y;
};

std::string PointText(Move point);

// Removes one point from the front of `text`, if that is what stands there.
std::optional<Coordinates> TakePoint(std::string_view& text);

}  // namespace leitai::gomoku
