#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind EvolveKind();

}  // namespace leitai
