#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

// Builds each commit, and compares it with its parent and now and then with an older commit.
absl::StatusOr<std::unique_ptr<Job>> MakeHistory(std::shared_ptr<const JobSetup> setup,
                                                 std::vector<Opening> book);

}  // namespace leitai
