#pragma once

#include "engine/game/engine.h"

namespace leitai::gomoku {

// The selective search over line shapes: see docs/builtin.md.
EngineType ModernType();
// The same, with a network that corrects its evaluation and its order of moves.
EngineType NeuralType();

}  // namespace leitai::gomoku
