// How a task's seed becomes those of its engines.
#pragma once

#include <cstdint>

#include "base/random.h"
#include "engine/game/types.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

inline uint64_t GameSeed(const v1::PairTask& task, int game) {
  return DeriveSeed(task.seed(), game);
}
inline uint64_t PlayerSeed(uint64_t game_seed, Side side) { return DeriveSeed(game_seed, side); }

}  // namespace leitai
