#pragma once

#include "cli/job/job_flags.h"

namespace leitai {

JobKind SprtKind();

// The bounds, the error rates and the model.
Flags HypothesisFlags();
absl::StatusOr<v1::Sprt> ReadHypotheses(const Arguments& arguments);

}  // namespace leitai
