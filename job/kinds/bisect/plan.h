#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

// Compares the ends of its range, and then commits between them, one batch at a time.
absl::StatusOr<std::unique_ptr<Job>> MakeBisect(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> book);

}  // namespace leitai
