#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

// As JobKind::make.
absl::StatusOr<std::unique_ptr<Job>> MakeBest(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book);

}  // namespace leitai
