#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"

namespace leitai {

// A workflow's description holds all of its jobs, and must fit one message.
inline constexpr uint32_t kMaxGenerations = 200;

// As JobKind's.
absl::Status CheckEvolve(const JobSetup& setup, Submission& submission);
absl::StatusOr<std::unique_ptr<Job>> MakeEvolve(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> book);

}  // namespace leitai
