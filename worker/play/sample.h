#pragma once

#include <functional>
#include <memory>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/stall_detector.h"
#include "worker/players/player.h"

namespace leitai {

// Gives a new player for one of the job's engines.
using PlayerMaker = std::function<std::unique_ptr<Player>(int engine)>;

// Times each engine to each depth in one position. A process's luck in where its memory lies lasts
// as long as it does, and whoever goes first meets other caches. So every sample starts fresh
// players, warms them, and draws the order of all that they do. Errors are as Player's.
absl::StatusOr<v1::UnitResult> TakeSample(const JobSetup& job, const v1::SampleTask& task,
                                          const PlayerMaker& make_player,
                                          StallDetector& stall_detector);

}  // namespace leitai
