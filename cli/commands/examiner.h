#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "job/spec/setup.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"
#include "worker/copies/cache_folder.h"
#include "worker/copies/program_cache.h"
#include "worker/players/player.h"

namespace leitai {

// Fails if a program names a protocol or a dialect that the job's game does not have.
absl::Status CheckProtocols(const v1::JobSpec& spec);

// Runs programs inside this command, with no coordinator or worker, to complete their versions: it
// finds the files that each one reads, and its profile. Their files go into a cache, which is where
// `sources` then has them.
class ProgramExaminer {
 public:
  struct Options {
    std::filesystem::path cache_folder;
    std::filesystem::path log_folder;
    // The job's files are to leave this machine, and it is the workers who build its commits.
    bool for_fleet = false;
    const std::atomic<bool>* stop = nullptr;
    // Tells the user of a step that may take long.
    std::function<void(std::string_view)> notify = [](std::string_view) {};
  };

  // `sources` must outlive the examiner.
  ProgramExaminer(ProgramSources& sources, const Options& options);

  // Fails if a file cannot be part of a version, or an engine is not the version that it names. A
  // program that does not play here gets a profile that says why; but for a fleet, whose workers
  // may be able to play it, it gets a warning and no profile.
  absl::Status Examine(v1::JobSpec& spec, std::vector<v1::Remark>& warnings);

  // For playing the programs here.
  const PlayerContext& player_context() const { return player_context_; }
  ProgramCache& cache() { return cache_; }
  CacheHolds& holds() { return holds_; }

 private:
  absl::Status ExamineVariants(v1::JobSpec& sweep, std::vector<v1::Remark>& warnings);
  // Gives the error with which the program failed to play, if it did.
  absl::StatusOr<std::string> ExamineEngine(const JobSetup& job, const EngineSetup& setup,
                                            v1::Engine& engine);
  // Puts the program's files, and the list of those that it left unused, into the cache.
  absl::Status KeepFiles(v1::Engine& engine);

  ProgramSources& sources_;
  const Options options_;
  ProgramCache cache_;
  CacheHolds holds_;
  const PlayerContext player_context_;
};

}  // namespace leitai
