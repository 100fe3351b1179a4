#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind TuneKind();

}  // namespace leitai
