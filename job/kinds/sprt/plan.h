#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "job/stats/sprt.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

SprtTerms TermsOf(const v1::Sprt& sprt);

// A match that is tested after every counted pair, and ends at the first verdict.
absl::StatusOr<std::unique_ptr<Job>> MakeSprt(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book);

}  // namespace leitai
