// What each kind of job takes, on a command line and in a job file alike.
#pragma once

#include <functional>
#include <vector>

#include "cli/args/command.h"
#include "coordinator/core/submission.h"
#include "engine/formats/book.h"

namespace leitai {

struct JobKind {
  // Its `flags` and `operands` are also the keys of its job files. It has no `run`.
  Command command;
  // Sets the kind's own part of the job.
  std::function<absl::Status(const Arguments&, Submission&)> read;
};

const std::vector<JobKind>& JobKinds();

// Reads the engines and the book, and makes every check that the coordinator will make.
absl::StatusOr<Submission> ReadSubmission(const JobKind& kind, const Arguments& arguments);

// What a user should know of a book that was read.
std::vector<std::string> BookWarnings(const Book& book, std::string_view name);

}  // namespace leitai
