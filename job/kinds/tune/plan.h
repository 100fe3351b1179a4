#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

// SPSA, with a pair of games for each iteration.
absl::StatusOr<std::unique_ptr<Job>> MakeTune(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book);

}  // namespace leitai
