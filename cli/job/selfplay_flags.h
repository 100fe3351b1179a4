#pragma once

#include "cli/job/job_flags.h"

namespace leitai {

JobKind SelfPlayKind();

}  // namespace leitai
