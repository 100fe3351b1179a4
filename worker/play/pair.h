#pragma once

#include <functional>
#include <optional>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/referee.h"
#include "worker/play/stall_detector.h"
#include "worker/players/player.h"

namespace leitai {

// Gives the player for one of the job's engines. The two last asked for stay valid.
using PlayerSource = std::function<Player&(int engine)>;

// The task's opening. If it had to be generated, `result` is told which it was.
absl::StatusOr<Opening> OpeningFor(const JobSetup& job, const v1::PairTask& task,
                                   v1::UnitResult& result);

// Plays an opening twice, with the sides swapped. Errors are as Player's.
absl::StatusOr<v1::UnitResult> PlayPair(const JobSetup& job, const v1::PairTask& task,
                                        const PlayerSource& players, StallDetector& stall_detector,
                                        std::optional<double> clock_scale = std::nullopt);

}  // namespace leitai
