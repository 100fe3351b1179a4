// Job files: TOML whose keys are a command's flags.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/status.h"
#include "job/kinds/kind.h"
#include "job/kinds/reproduce.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/toml_text.h"

namespace leitai {

inline constexpr size_t kMaxJobFileBytes = kMebibyte;

// How many games to play at once is no part of a job, but a job file may say it.
inline const auto kConcurrencyFlag = IntegerFlag(1, 1024,
                                                 {.name = "concurrency",
                                                  .help = "games at once on this machine",
                                                  .otherwise = "one for each core"});

// Checks the keys; ReadSubmission checks the values. Paths in the file start from its folder.
absl::StatusOr<WrittenJob> ReadJobFile(const std::filesystem::path& path);
absl::StatusOr<WrittenJob> ParseJobFile(std::string_view text, const std::filesystem::path& path);

// The same for one table of a file.
absl::StatusOr<WrittenJob> ReadJobTable(const toml::table& table,
                                        const std::filesystem::path& path);

// A file that means the same as the arguments, wherever it is saved.
absl::StatusOr<std::string> JobFileText(const JobKind& kind, const Arguments& arguments);

}  // namespace leitai
