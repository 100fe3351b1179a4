// From what a user wrote to the job that is stored.
#pragma once

#include "base/status.h"
#include "job/kinds/kind.h"
#include "job/spec/submission.h"

namespace leitai {

// Reads the engines and the book, and makes every check that the coordinator will make of them.
absl::StatusOr<Submission> ReadSubmission(const JobKind& kind, const JobRequest& request);

// Refuses a job that could not be played. Otherwise fills in its defaults, pins its engines, and
// puts its book in the order of play. Touches no file.
absl::Status CompleteSubmission(Submission& submission);

}  // namespace leitai
