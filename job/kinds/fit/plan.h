// A fit is one unit, whose games are copied into a file when the job is made.
#pragma once

#include <memory>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// That of a network, or of the order of moves.
bool FitsOnAllCores(const v1::JobSpec& spec);

// As JobKind's.
absl::Status CheckFit(const JobSetup& setup, Submission& submission);
absl::Status WriteGamesToFit(const v1::JobSpec& spec, JobReader& jobs, const ChunkSink& sink);
absl::StatusOr<std::unique_ptr<Job>> MakeFit(std::shared_ptr<const JobSetup> setup,
                                             std::vector<Opening> book);

}  // namespace leitai
