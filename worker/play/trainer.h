// Runs a user's trainer.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/copies/program_cache.h"

namespace leitai {

// The code of an error that is the trainer's, and not this machine's.
inline constexpr absl::StatusCode kTrainerFailed = absl::StatusCode::kAlreadyExists;

// Sends the file with this hash to the coordinator.
using OutputSender =
    std::function<absl::Status(const std::string& sha256, const std::filesystem::path&)>;

// `games` is the task's file. Fails with Cancelled soon after `stop` is set.
absl::StatusOr<v1::UnitResult> RunTrainer(const JobSetup& job, const v1::TrainTask& task,
                                          const std::filesystem::path& games,
                                          ProgramCache& programs, const OutputSender& send,
                                          const std::atomic<bool>& stop);

}  // namespace leitai
