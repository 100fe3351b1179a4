#pragma once

#include "worker/players/player.h"

namespace leitai {

// What an engine makes of one position, from a cleared state and outside any game. If it gives no
// move, the reply says why. Errors are as Player's.
absl::StatusOr<Reply> Appraise(const JobSetup& job, Player& player, const Position& position,
                               const Limits& limits, uint64_t seed);

}  // namespace leitai
