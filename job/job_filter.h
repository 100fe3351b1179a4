// Which jobs a list is to have.
#pragma once

#include "base/status.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Fails, with the choices, for a kind or a state that there is not.
absl::Status CheckFilter(const v1::JobFilter& filter);

// A job matches if its spec does, and then its state.
bool SpecMatches(const v1::JobFilter& filter, const v1::JobSpec& spec);
bool StateMatches(const v1::JobFilter& filter, const v1::Job& job);

}  // namespace leitai
