#pragma once

#include "engine/game/engine.h"

namespace leitai::xiangqi {

// The selective search over the fitted evaluation: see docs/builtin.md.
EngineType ModernType();
// The same, with a network that corrects its evaluation.
EngineType NeuralType();

}  // namespace leitai::xiangqi
