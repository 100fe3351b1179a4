#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/formats/problems.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

v1::Problem ToWire(const Problem& problem);
Problem FromWire(const v1::Problem& problem);

// As JobKind's `complete` and `make`.
absl::Status CheckSuite(const JobSetup& setup, Submission& submission);
absl::StatusOr<std::unique_ptr<Job>> MakeSuite(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> book);

}  // namespace leitai
