#pragma once

#include <filesystem>

#include "base/status.h"

namespace leitai {

// Makes `target`, which must not exist, a data folder with all that `source` holds at one moment.
// Jobs may run meanwhile. The copy is checked, and takes its name only once it is whole. Gives the
// number of its jobs.
absl::StatusOr<int64_t> BackUp(const std::filesystem::path& source,
                               const std::filesystem::path& target);

}  // namespace leitai
