#pragma once

#include "job/kinds/kind.h"

namespace leitai {

// A job whose own flags hold a sweep, such as --rule '{freestyle,renju}'.
JobKind SweepKind();

}  // namespace leitai
