// The file of a program's that training replaces.
#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"
#include "job/options/arguments.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// The path in the version of the file that a user names: from their own folder if it is there, and
// else from the program's, or from the top of its repository.
std::filesystem::path LocateWeights(const v1::Program& program, const Given& given);

// Fails if the program is known to have no such file.
absl::Status CheckHasWeights(const v1::Engine& engine, const std::filesystem::path& weights);

// Empty if the file is known only as part of an archive.
std::string HashOfWeights(const v1::Program& program, const std::filesystem::path& weights);

void ReplaceWeights(const std::filesystem::path& weights, const std::string& sha256,
                    v1::Program& program);

}  // namespace leitai
