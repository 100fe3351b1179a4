#pragma once

#include "engine/game/game.h"

namespace leitai::gomoku {

const GameType& Type();

}  // namespace leitai::gomoku
