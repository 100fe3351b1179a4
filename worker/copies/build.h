#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "base/system/confinement.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// For a confined command. Tools keep their caches under HOME, and it may not write the real one.
std::vector<std::string> EnvironmentWithHome(const std::filesystem::path& home);

// Runs the bundle's build command, if it has one, in the folder where it is unpacked. Fails with
// the command's output, or if the program is then not there.
absl::Status BuildProgram(const v1::Program& program, const std::filesystem::path& folder,
                          const Confinement& confinement, const std::atomic<bool>* stop);

}  // namespace leitai
