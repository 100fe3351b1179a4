#pragma once

#include <functional>

#include "leitai/v1/fleet.pb.h"
#include "worker/play/referee.h"

namespace leitai {

// Gives the player for one of the job's engines. The two last asked for stay valid.
using PlayerSource = std::function<Player&(int engine)>;

// The task's opening. If it had to be generated, `result` is told which it was.
absl::StatusOr<Opening> OpeningFor(const JobSetup& job, const v1::PairTask& task,
                                   v1::UnitResult& result);

// Plays an opening twice, with the sides swapped. Errors are as Player's.
absl::StatusOr<v1::UnitResult> PlayPair(const JobSetup& job, const v1::PairTask& task,
                                        const PlayerSource& players, Pulse& pulse,
                                        std::optional<double> clock_scale = std::nullopt);

}  // namespace leitai
