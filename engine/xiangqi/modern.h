#pragma once

#include "engine/game/engine.h"

namespace leitai::xiangqi {

// The selective search over the fitted evaluation: see docs/builtin.md.
EngineType ModernType();

}  // namespace leitai::xiangqi
