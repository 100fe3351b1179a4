#pragma once

#include <memory>
#include <vector>

#include "leitai/v1/fleet.pb.h"
#include "worker/agent/options.h"
#include "worker/copies/program_cache.h"
#include "worker/players/session.h"

namespace leitai {

// A job that this worker has checked that it can play. Immutable.
struct PreparedJob {
  // The player refers to this object.
  std::unique_ptr<Player> MakePlayer(int engine, const Surroundings& surroundings) const;

  // The job with the settings that a task gives its two engines.
  absl::StatusOr<PreparedJob> WithSettingsOf(const v1::PairTask& task) const;

  JobSetup setup;
  // By engine; empty for a built-in one.
  std::vector<ProtocolChoice> choices;
  // What this worker found of the programs that had no profile.
  std::vector<v1::Examination> examinations;
  CacheHolds holds;
};

// Gets the job's programs and shows that they behave as the job says, which can take seconds.
// Warnings, notes and examinations go into `answer`. FailedPrecondition means that another worker
// may be able to play it. `surroundings` must install from `cache`.
absl::StatusOr<std::shared_ptr<const PreparedJob>> PrepareJob(const v1::JobSpec& spec,
                                                              const WorkerOptions& options,
                                                              ProgramCache& cache,
                                                              const Surroundings& surroundings,
                                                              v1::Answer& answer);

// Makes `answer` say what `status` means for the job.
void SetVerdict(const absl::Status& status, v1::Answer& answer);

}  // namespace leitai
