#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "job/spec/submission.h"

namespace leitai {

// Reads a job file that came over HTTP, with the text of its book if it has one. It may name no
// program and no file, since those would be the coordinator's own, which no token may reach.
absl::StatusOr<Submission> ReadPostedJob(std::string_view job_file, std::string_view book);

}  // namespace leitai
