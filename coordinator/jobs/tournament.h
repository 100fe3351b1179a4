#pragma once

#include "coordinator/jobs/job.h"

namespace leitai {

// A round robin or a gauntlet of a fixed length.
absl::StatusOr<std::unique_ptr<Job>> MakeTournament(std::shared_ptr<const JobSetup> setup,
                                                    std::vector<Opening> book);

}  // namespace leitai
