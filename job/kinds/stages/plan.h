#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// The test with which the workflow begins. It is the job that `leitai sprt` makes without --then.
v1::JobSpec ShortTestOf(const v1::JobSpec& spec);

absl::StatusOr<std::unique_ptr<Job>> MakeStages(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> book);

}  // namespace leitai
