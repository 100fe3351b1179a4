#pragma once

#include <filesystem>
#include <string>

#include "leitai/v1/job.pb.h"

namespace leitai {

// Whether a file or folder can belong to an engine at all. What Leitai keeps in a data folder
// cannot, and nor can what git and Python keep for themselves.
bool MayBeEngineFile(const std::filesystem::path& path);

// The content of FoundFiles.unused_sha256: the files that lie near the program's own on this
// machine, or in folders that it is told of, and are not in its version. The nearest 10,000 entries
// are looked at.
std::string ListUnusedFiles(const v1::Engine& engine);

}  // namespace leitai
