#pragma once

#include "job/kinds/kind.h"

namespace leitai {

// Those that make openings longer.
Flags VarietyFlags();

JobKind SelfPlayKind();

}  // namespace leitai
