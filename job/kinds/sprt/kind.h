#pragma once

#include "base/status.h"
#include "job/kinds/kind.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

JobKind SprtKind();

// The bounds, the error rates and the model.
Flags HypothesisFlags();
absl::StatusOr<v1::Sprt> ReadHypotheses(const Arguments& arguments);

// The test that `leitai sprt` makes when it is told nothing.
v1::Sprt DefaultSprt();

}  // namespace leitai
