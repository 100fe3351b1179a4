#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind SuiteKind();

}  // namespace leitai
