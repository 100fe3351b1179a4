// How a job gets its seed, and a task's becomes those of its engines.
#pragma once

#include <cstdint>

#include "base/random.h"
#include "engine/game/types.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

// A job's seed, which is short enough to type.
inline uint64_t JobSeed(uint64_t random) { return random % 1'000'000'000; }

inline uint64_t GameSeed(const v1::PairTask& task, int game) {
  return DeriveSeed(task.seed(), game);
}
inline uint64_t PlayerSeed(uint64_t game_seed, Side side) { return DeriveSeed(game_seed, side); }

}  // namespace leitai
