// Folders as tar archives.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "base/status.h"

namespace leitai {

inline constexpr uint64_t kMaxArchiveBytes = uint64_t{4} << 30;
inline constexpr uint64_t kMaxArchiveEntries = 500'000;

// Says whether a file, or a folder with all that is in it, is wanted.
using PathFilter = std::function<bool(const std::filesystem::path&)>;

// The files, folders and symbolic links below a folder, in order, without .git. Fails with
// OutOfRange if they are beyond the limits above.
absl::StatusOr<std::vector<std::filesystem::path>> ListTree(const std::filesystem::path& folder,
                                                            const PathFilter& wanted = {});

// Packs what ListTree gives, and keeps whether a file is executable. Equal trees give equal bytes.
absl::Status PackFolder(const std::filesystem::path& folder, const std::filesystem::path& archive,
                        const PathFilter& wanted = {});

// `folder` must be empty. Whatever the archive holds, nothing is written outside it.
absl::Status UnpackArchive(const std::filesystem::path& archive,
                           const std::filesystem::path& folder);

}  // namespace leitai
