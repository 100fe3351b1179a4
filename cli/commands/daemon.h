// What the commands that run until they are stopped have in common.
#pragma once

#include "cli/args/command.h"

namespace leitai {

Flags LogFlags();

// Sets up the log, signals and limits. Gives the number of files that the process may have open.
absl::StatusOr<int64_t> PrepareToServe(const Arguments& arguments);

}  // namespace leitai
