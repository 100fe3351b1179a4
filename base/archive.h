// Folders as tar archives.
#pragma once

#include <cstdint>
#include <filesystem>

#include "base/status.h"

namespace leitai {

inline constexpr uint64_t kLargestArchive = uint64_t{4} << 30;
inline constexpr uint64_t kMostArchiveEntries = 500'000;

// Keeps files, folders, symbolic links and whether a file is executable, and leaves out .git. Equal
// trees give equal bytes.
absl::Status PackFolder(const std::filesystem::path& folder, const std::filesystem::path& archive);

// `folder` must be empty. Whatever the archive holds, nothing is written outside it.
absl::Status UnpackArchive(const std::filesystem::path& archive,
                           const std::filesystem::path& folder);

}  // namespace leitai
