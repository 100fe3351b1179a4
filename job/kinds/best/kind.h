#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind BestKind();

}  // namespace leitai
