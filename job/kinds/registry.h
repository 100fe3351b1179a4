// The kinds of job.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/kinds/kind.h"
#include "job/spec/job.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

const std::vector<JobKind>& JobKinds();

// Null if the spec is of none that this Leitai knows.
const JobKind* KindOf(const v1::JobSpec& spec);

v1::Workload WorkloadOf(const v1::JobSpec& spec);

// As ReadSpec, with the workload.
absl::StatusOr<JobSetup> ReadJobSetup(const v1::JobSpec& spec);

// As JobKind::make.
absl::StatusOr<std::unique_ptr<Job>> MakeJob(std::shared_ptr<const JobSetup> setup,
                                             std::vector<Opening> book = {});

bool IsWorkflow(const v1::JobSpec& spec);

// As JobKind::as_written.
v1::JobSpec AsWritten(const v1::JobSpec& spec);

using BookReader = std::function<absl::StatusOr<std::vector<Opening>>(uint64_t job)>;

// A file that reads back as the job's book.
absl::StatusOr<std::string> BookTextOf(const v1::Job& job, const BookReader& book_of);

// The job with this id; or for 0, the newest of a kind that has games.
absl::StatusOr<v1::Job> JobWithGames(JobReader& jobs, uint64_t id);

}  // namespace leitai
