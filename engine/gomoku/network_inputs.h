// What Gomoku's network looks at: the neighbourhoods of each empty point.
#pragma once

#include "engine/network/design.h"

namespace leitai::gomoku {

const network::Design& NetworkDesign();

}  // namespace leitai::gomoku
