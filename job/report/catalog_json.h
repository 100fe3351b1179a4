// What there is to play with, for programs: the built-in engines, and a fleet's workers.
#pragma once

#include <vector>

#include "engine/game/game.h"
#include "job/report/json.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

Json EnginesJson(const std::vector<const GameType*>& games);
Json WorkerJson(const v1::Worker& worker);

}  // namespace leitai
