#pragma once

#include <filesystem>
#include <string>

#include "leitai/v1/job.pb.h"

namespace leitai {

// The content of FoundFiles.unused_sha256: the files that lie near the program's own on this
// machine, or in folders that it is told of, and are not in its version. The nearest 10,000 entries
// are looked at.
std::string ListUnusedFiles(const v1::Engine& engine);

}  // namespace leitai
