#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// "NAME=MIN..MAX", then any of ",start=X", ",c_end=X" and ",r_end=X". A range with a decimal point
// is of fractions.
absl::StatusOr<v1::TuneParameter> ParseParameter(std::string_view text);
std::string ParameterText(const v1::TuneParameter& parameter);

}  // namespace leitai
