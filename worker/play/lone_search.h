#pragma once

#include <cstdint>

#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/position.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/pair.h"
#include "worker/play/stall_detector.h"
#include "worker/players/player.h"

namespace leitai {

// What an engine makes of one position, from a cleared state and outside any game. If it gives no
// move, the reply says why. Errors are as Player's.
absl::StatusOr<Reply> SearchAlone(const JobSetup& job, Player& player, const Position& position,
                                  const Limits& limits, uint64_t seed);

// Errors are as Player's.
absl::StatusOr<v1::UnitResult> JudgePosition(const JobSetup& job, const v1::SearchTask& task,
                                             const PlayerSource& players,
                                             StallDetector& stall_detector);

}  // namespace leitai
