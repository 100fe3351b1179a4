#pragma once

#include <memory>
#include <vector>

#include "leitai/v1/fleet.pb.h"
#include "worker/agent/options.h"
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
  std::vector<Profile> profiles;
  // Keeps what was built for the job in the cache.
  std::vector<Installation> installations;
};

// Checks the job's pins and probes its programs, which can take seconds. Warnings and notes go into
// `answer`. FailedPrecondition means that another worker may be able to play it.
absl::StatusOr<std::shared_ptr<const PreparedJob>> PrepareJob(const v1::JobSpec& spec,
                                                              const WorkerOptions& options,
                                                              const Surroundings& surroundings,
                                                              v1::Answer& answer);

// Makes `answer` say what `status` means for the job.
void SetVerdict(const absl::Status& status, v1::Answer& answer);

}  // namespace leitai
