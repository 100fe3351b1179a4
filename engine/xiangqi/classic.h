#pragma once

#include "engine/game/engine.h"

namespace leitai::xiangqi {

// Alpha-beta over material and mobility. Its play is fixed: see docs/builtin.md.
EngineType ClassicType();

}  // namespace leitai::xiangqi
