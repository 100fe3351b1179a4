// Which of a machine's files can go with a job.
#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"

namespace leitai {

// Fails, with the way out, if a file is too large to travel. The error is worded to follow the
// engine's name.
absl::Status CheckMayTravel(const std::filesystem::path& file);

// Fails if the file is what git leaves in the place of one that Git LFS has not fetched. The error
// is worded to follow the engine's name, and calls the file `name`.
absl::Status CheckIsNoLfsPointer(const std::filesystem::path& file, const std::string& name);

// Whether a file or folder can belong to an engine at all. What Leitai keeps in a data
// folder cannot, and nor can what git and Python keep for themselves.
bool MayBeEngineFile(const std::filesystem::path& path);
// Whether it can also be stored and sent unasked, which a token cannot. This reads a small file.
bool MayGoWithEngine(const std::filesystem::path& path);
// Whether it is a PEM private key, or is where the usual tools keep passwords. `name` is its path
// within the user's project.
bool LooksSecret(const std::filesystem::path& path, const std::filesystem::path& name);

// Enough of a file to tell what it is; empty if it cannot be read.
std::string FirstBytes(const std::filesystem::path& file);

}  // namespace leitai
