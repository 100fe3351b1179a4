#pragma once

#include "engine/game/engine.h"

namespace leitai::gomoku {

// The selective search over line shapes: see docs/builtin.md.
EngineType ModernType();

}  // namespace leitai::gomoku
