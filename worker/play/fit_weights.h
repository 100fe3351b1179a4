#pragma once

#include <filesystem>

#include "base/status.h"
#include "engine/fit/options.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/trainer.h"

namespace leitai {

// `games` is the task's file. A network that is made goes to `send`.
absl::StatusOr<v1::UnitResult> FitWeights(const JobSetup& job, const v1::FitTask& task,
                                          const std::filesystem::path& games,
                                          const OutputSender& send,
                                          const fit::Resources& resources);

}  // namespace leitai
