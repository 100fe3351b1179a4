// What the referee and the engines say of a position, for programs.
#pragma once

#include <vector>

#include "engine/game/analysis.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/report/json.h"

namespace leitai {

Json MovesJson(const Position& position, const std::vector<Move>& moves);
Json PositionJson(const Game& game, const Position& position);
Json AnalysisJson(const Analysis& analysis, const Position& position);

}  // namespace leitai
