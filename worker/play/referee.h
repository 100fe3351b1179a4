#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/status.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "job/spec/setup.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/stall_detector.h"
#include "worker/players/player.h"

namespace leitai {

// One side of a game.
struct Seat {
  // Which of the job's engines it is.
  int engine = 0;
  Player* player = nullptr;
};

// Plays one game, keeping the clocks and trusting neither player. Errors are as Player's.
absl::StatusOr<v1::GameRecord> PlayGame(const JobSetup& job, const std::array<Seat, 2>& seats,
                                        const Opening& opening, uint64_t seed,
                                        StallDetector& stall_detector,
                                        std::optional<double> clock_scale = std::nullopt);

// How long a move may take under these limits before it is lost.
Duration Allowance(const JobSetup& job, const Limits& limits);

}  // namespace leitai
