#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

inline constexpr uint64_t kMaxSamples = 1'000'000;

// The code of a running job's warning that it will pass its --max-time.
inline constexpr std::string_view kNeedsMoreTime = "needs_more_time";

// Samples engines' time to depth, position after position of the book, until their ratios are known
// well enough.
absl::StatusOr<std::unique_ptr<Job>> MakeSpeed(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> book);

}  // namespace leitai
