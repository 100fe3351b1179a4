#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

// The place among the job's variants of the one that a step belongs to.
int VariantOfStep(std::string_view step);

// Runs the variants side by side. Where they have stages, none goes on to its next until all have
// passed the one before.
absl::StatusOr<std::unique_ptr<Job>> MakeSweep(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> book);

}  // namespace leitai
