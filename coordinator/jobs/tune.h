#pragma once

#include "coordinator/jobs/job.h"

namespace leitai {

// SPSA, with a pair of games for each iteration.
absl::StatusOr<std::unique_ptr<Job>> MakeTune(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book);

}  // namespace leitai
