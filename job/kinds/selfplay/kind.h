#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind SelfPlayKind();

}  // namespace leitai
