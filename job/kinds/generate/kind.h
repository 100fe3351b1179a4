#pragma once

#include "job/kinds/kind.h"

namespace leitai {

// `leitai openings generate`.
JobKind GenerateKind();

}  // namespace leitai
