#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind HistoryKind();

}  // namespace leitai
