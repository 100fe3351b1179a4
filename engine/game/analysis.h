// What an engine makes of one position.
#pragma once

#include <map>
#include <string>

#include "engine/game/engine.h"

namespace leitai {

struct Analysis {
  Thought thought;
  Duration time{};
  // The static evaluation by term, for the side to move; empty if the engine has none to show.
  std::map<std::string, double> terms;
};

// With a new engine, which has the seed for its random choices.
Analysis Analyze(const EngineType& type, const Settings& settings, const Position& position,
                 const Limits& limits, uint64_t seed);

}  // namespace leitai
