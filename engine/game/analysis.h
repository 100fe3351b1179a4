#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"

namespace leitai {

// What an engine makes of one position.
struct Analysis {
  Thought thought;
  Duration time{};
  // The static evaluation by term, for the side to move; empty if the engine has none to show.
  std::map<std::string, double> terms;
};

// A built-in engine outside any game, which can be shown several positions in turn.
class Analyzer {
 public:
  // The seed is for the engine's random choices. The other arguments must outlive the analyzer.
  Analyzer(const Game& game, const EngineType& type, const Settings& settings, uint64_t seed);

  Engine& engine() { return *engine_; }

  // A forced end comes with a line that reaches it. The search is cut off at `deadline`.
  Analysis Analyze(const Position& position, const Limits& limits,
                   TimePoint deadline = TimePoint::max());

 private:
  // A search need not visit all of a line that it has proved, so this asks again where it ends.
  void CompleteLine(const Position& position, Analysis& analysis);

  const Game& game_;
  const EngineType& type_;
  const Settings& settings_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace leitai
