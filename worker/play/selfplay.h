#pragma once

#include "worker/play/pair.h"

namespace leitai {

// Makes the task's opening longer as the job says, and plays one game from it. The two players are
// of the job's one engine. Errors are as Player's.
absl::StatusOr<v1::UnitResult> PlaySelf(const JobSetup& job, const v1::PairTask& task,
                                        const std::array<Player*, 2>& players, Pulse& pulse,
                                        std::optional<double> clock_scale = std::nullopt);

}  // namespace leitai
