#pragma once

#include <string>

#include "leitai/v1/job.pb.h"

namespace leitai {

// A shell command that makes this job again, with its seed, and with commits in place of refs.
std::string ReproducingCommand(const v1::JobSpec& spec);

}  // namespace leitai
