#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind BisectKind();

}  // namespace leitai
