// What each kind of job takes, on a command line and in a job file alike.
#pragma once

#include <functional>
#include <vector>

#include "cli/args/command.h"
#include "cli/job/program_sources.h"
#include "coordinator/core/submission.h"
#include "engine/formats/book.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

struct JobKind {
  // Its `flags` and `operands` are also the keys of its job files. It has no `run`.
  Command command;
  // Sets the kind's own part of the job.
  std::function<absl::Status(const Game&, const Arguments&, Submission&)> read;
  // Further forms of its report, which are no part of the job.
  Flags report_flags;
};

inline const Flag kCsvFlag = {"csv", "", "print a speed job's result as CSV"};

const std::vector<JobKind>& JobKinds();

// Reads the engines and the book, and makes every check that the coordinator will make.
absl::StatusOr<Submission> ReadSubmission(const JobKind& kind, const Arguments& arguments,
                                          ProgramSources& sources);

// --priority and --share. Those that are given are set in `share`.
Flags ShareFlags();
absl::Status ReadShare(const Arguments& arguments, v1::UpdateJobRequest& share);

// Each value of the flag may hold several, with commas between them.
absl::StatusOr<std::vector<std::string>> ReadLabels(const Arguments& arguments,
                                                    const std::string& flag);

// For the kinds to share.

// The game, the seed, the name and the place in a fleet.
Flags CommonJobFlags();
// Those, with limits, openings and the referee's flags.
Flags MatchFlags();
absl::Status ReadMatchFlags(const Game& game, const Arguments& arguments, Submission& submission);
// Fails if `name` is given without `needed`.
absl::Status NeedsFlag(const Arguments& arguments, const std::string& name,
                       const std::string& needed);
// A flag's number of games, rounded up to pairs.
absl::StatusOr<uint64_t> ReadPairs(const Arguments& arguments, const std::string& flag,
                                   int64_t usual, std::vector<std::string>& warnings);
absl::Status ReadBookInto(const Game& game, const std::filesystem::path& path,
                          std::optional<int> plies, const std::string& encoding,
                          Submission& submission);

// As ReadBook, but a book with nothing to play is an error.
absl::StatusOr<Book> ReadPlayableBook(const Game& game, const std::filesystem::path& path,
                                      std::optional<int> plies, const std::string& encoding);

// What a user should know of a book that was read.
std::vector<std::string> BookWarnings(const Book& book, std::string_view name);

}  // namespace leitai
