#pragma once

#include "cli/job/job_flags.h"

namespace leitai {

JobKind TuneKind();

// "NAME=MIN..MAX", then any of ",start=X", ",c_end=X" and ",r_end=X". A range with a decimal point
// is of fractions.
absl::StatusOr<v1::TuneParameter> ParseParameter(std::string_view text);
std::string ParameterText(const v1::TuneParameter& parameter);

// For a job whose programs have been examined.
void WarnOfGuessedStarts(const v1::JobSpec& spec, std::vector<std::string>& warnings);

}  // namespace leitai
