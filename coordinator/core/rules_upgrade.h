#pragma once

#include "base/status.h"
#include "coordinator/store/store.h"

namespace leitai {

// Moves a job that was begun under an earlier version of its game's rules to today's, if each of
// its stored games would have gone the same way. Any other job stays as it is, and cannot resume.
absl::Status AdoptCurrentRules(Store& store, JobId id);

}  // namespace leitai
