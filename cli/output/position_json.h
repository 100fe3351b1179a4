// What the referee and the engines say of a position, for programs.
#pragma once

#include "cli/output/print.h"
#include "engine/game/analysis.h"
#include "engine/game/game.h"

namespace leitai {

Json MovesJson(const Position& position, const std::vector<Move>& moves);
Json VerdictJson(const Game& game, const Position& position);
Json AnalysisJson(const Analysis& analysis, const Position& position);

}  // namespace leitai
