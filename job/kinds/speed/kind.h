#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind SpeedKind();

}  // namespace leitai
