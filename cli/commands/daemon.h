// What the commands that run until they are stopped have in common.
#pragma once

#include <cstdint>

#include "base/status.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

Flags LogFlags();

// Sets up the log, signals and limits. Gives the number of files that the process may have open.
absl::StatusOr<int64_t> PrepareToServe(const Arguments& arguments);

}  // namespace leitai
