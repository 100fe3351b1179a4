#pragma once

#include "coordinator/jobs/job.h"

namespace leitai {

inline constexpr uint64_t kMostSelfPlayGames = 1'000'000'000;
inline constexpr int kMostVariedPlies = 40;

// One engine against itself, a game at a time, up to a number of games or of positions.
absl::StatusOr<std::unique_ptr<Job>> MakeSelfPlay(std::shared_ptr<const JobSetup> setup,
                                                  std::vector<Opening> book);

}  // namespace leitai
