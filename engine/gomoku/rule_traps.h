#pragma once

#include <vector>

#include "engine/game/game.h"
#include "engine/gomoku/rules.h"

namespace leitai::gomoku {

// Positions that show whether an engine knows the rule. A board narrower than 9 has no room for
// them.
std::vector<RuleTrap> TrapsOf(Rule rule, int size);

}  // namespace leitai::gomoku
