#pragma once

#include <vector>

#include "engine/game/game.h"

namespace leitai {

// Distinct, undecided positions from early to late in a game, for measuring speed. They come from
// games of the reference engine against itself, so there are some for every rule and size.
absl::StatusOr<std::vector<Opening>> PositionSuite(const Game& game);

}  // namespace leitai
