#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "worker/copies/cache_folder.h"
#include "worker/copies/installation.h"
#include "worker/copies/program_cache.h"
#include "worker/players/player.h"
#include "worker/players/session.h"
#include "worker/slots/options.h"

namespace leitai {

// A job that this worker has checked that it can play. Immutable.
struct PreparedJob {
  // The player refers to this object.
  std::unique_ptr<Player> MakePlayer(int engine, PlayerContext player_context) const;

  // The job with the settings that a task gives its two engines.
  absl::StatusOr<PreparedJob> WithSettingsOf(const v1::PairTask& task) const;

  JobSetup setup;
  // Those of this worker's that a unit takes, and what each of its programs may then use.
  int slots = 1;
  MemoryShare memory;
  // By engine; empty for a built-in one.
  std::vector<ProtocolChoice> choices;
  // What this worker found of the programs that had no profile.
  std::vector<v1::Examination> examinations;
  // The paths of the job's input files, by their hashes.
  std::map<std::string, std::filesystem::path> inputs;
  CacheHolds holds;
};

// Reads an offer, or says why this worker does not try it.
absl::StatusOr<PreparedJob> ConsiderJob(const v1::Offer& offer, const WorkerOptions& options);

// Gets the job's programs and shows that they behave as the job says, which can take seconds.
// Warnings, notes and examinations go into `answer`. `player_context` must install from `cache`.
absl::StatusOr<std::shared_ptr<const PreparedJob>> PrepareJob(PreparedJob considered,
                                                              const WorkerOptions& options,
                                                              ProgramCache& cache,
                                                              PlayerContext player_context,
                                                              v1::Answer& answer);

// Makes `answer` say how the worker's try at the job came out.
void SetOutcome(const absl::Status& status, v1::Answer& answer);

}  // namespace leitai
