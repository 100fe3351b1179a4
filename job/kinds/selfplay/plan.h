#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

inline constexpr uint64_t kMaxSelfPlayGames = 1'000'000'000;
inline constexpr int kMaxVariedPlies = 40;

// One engine against itself, a game at a time, up to a number of games or of positions.
absl::StatusOr<std::unique_ptr<Job>> MakeSelfPlay(std::shared_ptr<const JobSetup> setup,
                                                  std::vector<Opening> book);

}  // namespace leitai
