// Job files: TOML whose keys are a command's flags.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/status.h"
#include "job/kinds/kind.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

inline constexpr size_t kMaxJobFileBytes = kMebibyte;

// How many games to play at once is no part of a job, but a job file may say it.
inline const auto kConcurrencyFlag = IntegerFlag(1, 1024,
                                                 {.name = "concurrency",
                                                  .help = "games at once on this machine",
                                                  .otherwise = "one for each core"});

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
