#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "coordinator/client/control_client.h"
#include "job/spec/submission.h"

namespace leitai {

// Reads a job file that came over HTTP, with the text of its book if it has one. It may name no
// program and no file, since those would be the coordinator's own, which no token may reach.
absl::StatusOr<Submission> ReadPostedJob(std::string_view job_file, std::string_view book);

// A job file with those of a stored job's flags that name no program or file.
absl::StatusOr<std::string> ChangeableFlagsText(const v1::Job& job);

// The stored job with the flags of such a file in place of those; or as it is, if the text is
// empty. It reads nothing of the coordinator's but what the job has stored.
absl::StatusOr<Submission> ReadPostedRerun(ControlClient& control, uint64_t id,
                                           std::string_view flags);

}  // namespace leitai
