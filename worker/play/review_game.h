#pragma once

#include <filesystem>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/players/player.h"

namespace leitai {

// Has the job's first engine judge each move of one of the games in a file. Errors are as Player's.
absl::StatusOr<v1::UnitResult> ReviewGame(const JobSetup& job, const v1::ReviewTask& task,
                                          const std::filesystem::path& games, Player& judge);

}  // namespace leitai
