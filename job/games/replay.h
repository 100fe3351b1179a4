#pragma once

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/setup.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// Plays a worker's record again, and says what is wrong with it, if anything. It must start from
// `opening`, hold only legal moves, and end when and as the referee would have ended it.
absl::Status Replay(const JobSetup& job, const Opening& opening, const v1::GameRecord& record);

}  // namespace leitai
