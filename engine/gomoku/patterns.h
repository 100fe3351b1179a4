#pragma once

#include "engine/game/engine.h"

namespace leitai::gomoku {

// Weighs cells by a table of shapes. Its play is fixed: see docs/builtin.md.
EngineType PatternsType();

}  // namespace leitai::gomoku
