// The `kills` setting, which every Gomoku engine has.
#pragma once

#include <vector>

#include "engine/game/engine.h"
#include "engine/gomoku/kill_solver.h"

namespace leitai::gomoku {

// `kills` and `kill_nodes`.
std::vector<SettingSpec> KillSpecs(Kills initial, int nodes);

// The answer of an engine that has found this winning line.
Thought KillThought(std::vector<Move> line, int64_t nodes);

// The same engine, with `kills` off unless asked for. With it, the engine plays a forced win if it
// has one. Otherwise its own move stands, unless that allows a forced win and another does not, or
// a quiet move sets one up and its own does not.
EngineType WithKills(EngineType type);

}  // namespace leitai::gomoku
