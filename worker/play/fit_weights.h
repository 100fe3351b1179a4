#pragma once

#include <atomic>
#include <filesystem>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// `games` is the task's file. Fails with Cancelled soon after `stop` is set, while it reads that.
absl::StatusOr<v1::UnitResult> FitWeights(const JobSetup& job, const v1::FitTask& task,
                                          const std::filesystem::path& games,
                                          const std::atomic<bool>& stop);

}  // namespace leitai
