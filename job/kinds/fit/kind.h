#pragma once

#include "job/kinds/kind.h"

namespace leitai {

Flags FitFlags();

JobKind FitKind();

}  // namespace leitai
