// Gomoku openings: read from a book's line, turned, or made from a seed.
#pragma once

#include <string_view>

#include "engine/game/game.h"
#include "engine/gomoku/position.h"

namespace leitai::gomoku {

// Takes offsets from the centre ("8,-3, 6,-4") or points ("k10j10i9", "k10 j10 i9").
absl::StatusOr<Opening> ParseOpeningLine(std::string_view line, int size);

// `symmetry` is from 0 to 7. The opening must be legal.
Opening Turned(const Opening& opening, int size, int symmetry);

// Scatters stones over a small square anywhere on the board.
void PlayRandomOpening(Position& position, Random& random, int plies);

// Whether the side to move is behind by about the half move that its turn is worth.
bool IsLevel(const Board& board);

}  // namespace leitai::gomoku
