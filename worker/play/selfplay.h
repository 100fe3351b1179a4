#pragma once

#include <array>
#include <optional>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/pair.h"
#include "worker/play/stall_detector.h"
#include "worker/players/player.h"

namespace leitai {

// Makes the task's opening longer as the task says, and plays one game from it. The two players are
// of the job's one engine. Errors are as Player's.
absl::StatusOr<v1::UnitResult> PlaySelf(const JobSetup& job, const v1::PairTask& task,
                                        const std::array<Player*, 2>& players,
                                        StallDetector& stall_detector,
                                        std::optional<double> clock_scale = std::nullopt);

}  // namespace leitai
