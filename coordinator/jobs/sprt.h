#pragma once

#include "coordinator/jobs/job.h"
#include "coordinator/stats/sprt.h"

namespace leitai {

SprtTerms TermsOf(const v1::Sprt& sprt);

// A match that is tested after every counted pair, and ends at the first verdict.
absl::StatusOr<std::unique_ptr<Job>> MakeSprt(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book);

}  // namespace leitai
