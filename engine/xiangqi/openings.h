// Xiangqi openings: read from a book's line, mirrored, or made from a seed.
#pragma once

#include <optional>
#include <string_view>

#include "engine/game/game.h"
#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {

// Takes FEN, EPD, a list of moves, or an engine's `position` command. Other commands of an engine's
// input give nothing.
absl::StatusOr<std::optional<Opening>> ParseOpeningLine(std::string_view line);

// Swaps left and right. The opening must be legal.
Opening Mirror(const Opening& opening);

// Plays random quiet moves, most of them forward.
void PlayRandomOpening(Position& position, Random& random, int plies);

// Whether neither side is ahead once the captures in the air are played out.
bool IsLevel(const Board& board);

}  // namespace leitai::xiangqi
