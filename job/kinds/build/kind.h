#pragma once

#include "job/kinds/kind.h"

namespace leitai {

// Builds and starts one commit, for the workflows that go through a range of them.
JobKind BuildKind();

}  // namespace leitai
