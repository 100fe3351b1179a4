#pragma once

#include "coordinator/jobs/job.h"

namespace leitai {

inline constexpr uint64_t kMostSamples = 1'000'000;

// Samples engines' time to depth, position after position of the book, until their ratios are known
// well enough.
absl::StatusOr<std::unique_ptr<Job>> MakeSpeed(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> book);

}  // namespace leitai
