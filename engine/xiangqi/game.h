#pragma once

#include "engine/game/game.h"

namespace leitai::xiangqi {

const GameType& Type();

}  // namespace leitai::xiangqi
