#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

inline constexpr uint64_t kMaxSamples = 1'000'000;

// Samples engines' time to depth, position after position of the book, until their ratios are known
// well enough.
absl::StatusOr<std::unique_ptr<Job>> MakeSpeed(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> book);

}  // namespace leitai
