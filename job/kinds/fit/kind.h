#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind FitKind();

}  // namespace leitai
