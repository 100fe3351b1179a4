#pragma once

#include "base/status.h"
#include "job/kinds/kind.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// `leitai sprt --then`: a short test and, if it passes, a long one.
JobKind StagesKind();

const Flag& ThenFlag();

// Turns a test's spec into that of the workflow that begins with it.
absl::Status MakeStagesOf(const Arguments& arguments, v1::JobSpec& spec);

}  // namespace leitai
