#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// A lead beyond this counts as this, so that a slower win or a quicker loss loses nothing.
inline constexpr int kDecisiveScore = 1000;
// A move that loses this much is a blunder.
inline constexpr int kBlunderLoss = 200;
inline constexpr int kMaxWorstMoves = 1000;

int LossOf(const v1::JudgedMove& move);

// Lists the job's games and engines in the review.
void NameSources(const v1::Job& job, v1::Review& review);

// As JobKind's `write_input`, `unit_about` and `make`.
absl::Status WriteGamesToReview(const v1::JobSpec& spec, JobReader& jobs, const ChunkSink& sink);
std::optional<uint64_t> ReviewUnitAbout(const v1::JobSpec& spec, const v1::Job& other,
                                        uint64_t game);
absl::StatusOr<std::unique_ptr<Job>> MakeReview(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> book);

}  // namespace leitai
