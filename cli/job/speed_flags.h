#pragma once

#include "cli/job/job_flags.h"

namespace leitai {

// What a job calls its book if it was given none.
inline constexpr const char* kSuiteName = "the built-in suite";

JobKind SpeedKind();

}  // namespace leitai
