// Job files: TOML whose keys are a command's flags.
#pragma once

#include <filesystem>
#include <string>

#include "cli/job/job_flags.h"

namespace leitai {

inline constexpr size_t kLargestJobFile = kMebibyte;

// How many games to play at once is no part of a job, but a job file may say it.
inline const Flag kConcurrencyFlag = {"concurrency", "N",
                                      "games at once on this machine (one for each core)"};

struct JobFile {
  const JobKind* kind = nullptr;
  Arguments arguments;
};

// Checks the keys; ReadSubmission checks the values. Paths in the file start from its folder.
absl::StatusOr<JobFile> ReadJobFile(const std::filesystem::path& path);
absl::StatusOr<JobFile> ParseJobFile(std::string_view text, const std::filesystem::path& path);

// A file that means the same as the arguments, wherever it is saved.
absl::StatusOr<std::string> JobFileText(const JobKind& kind, const Arguments& arguments);

}  // namespace leitai
