#pragma once

#include "engine/game/engine.h"

namespace leitai::xiangqi {

// Alpha-beta over material and mobility. Its play is fixed: see docs/engines.md.
EngineType ClassicType();

}  // namespace leitai::xiangqi
