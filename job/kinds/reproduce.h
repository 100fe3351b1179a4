#pragma once

#include <string>

#include "base/status.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// A shell command that makes a job with this spec, with commits in place of refs.
absl::StatusOr<std::string> CommandOf(const v1::JobSpec& spec);

// The same for a stored job. A book that was sent as no file is exported first.
std::string ReproducingCommand(const v1::Job& job);

}  // namespace leitai
