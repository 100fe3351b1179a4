// The Elo of an SPRT that has crossed a bound. docs/sprt.md has the method.
#pragma once

#include "job/stats/elo.h"
#include "job/stats/sprt.h"

namespace leitai {

// Corrects `plain`, the estimate from the same counts, for the test's having stopped when they were
// extreme. The result is as often too high as too low, and its interval is never the narrower.
EloEstimate AllowForStopping(const EloEstimate& plain, const Pentanomial& counts,
                             const SprtTerms& terms);

}  // namespace leitai
