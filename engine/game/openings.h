// Openings that follow from a seed.
#pragma once

#include <cstdint>

#include "engine/game/game.h"

namespace leitai {

inline constexpr int kMaxGeneratedPlies = 20;

// A seed names a sequence of proposals, and its opening is the first balanced one. Finding that one
// is a worker's job. The coordinator only repeats the proposal that the worker names, which shows
// at little cost that the opening was not made up.
struct DrawnOpening {
  Opening opening;
  uint32_t draw = 0;
};

// Where no proposal is balanced, as with one stone on a small board, it is the first playable one.
absl::StatusOr<DrawnOpening> GenerateOpening(const Game& game, uint64_t seed, int plies);

absl::StatusOr<Opening> RedrawOpening(const Game& game, uint64_t seed, int plies, uint32_t draw);

}  // namespace leitai
