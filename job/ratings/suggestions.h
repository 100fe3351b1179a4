#pragma once

#include "leitai/v1/report.pb.h"

namespace leitai {

// Adds a few pairings that would connect the rated list's groups, and some that would sharpen it.
void SuggestPairings(v1::RatingList& list);

}  // namespace leitai
