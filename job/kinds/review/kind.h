#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind ReviewKind();

}  // namespace leitai
