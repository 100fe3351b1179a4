#pragma once

#include <string_view>

#include "base/status.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// What goes to an engine as part of a line must not be able to start another.
absl::Status CheckPlainText(std::string_view what, std::string_view text);

// Checks the paths, hashes and texts of an engine that is a program.
absl::Status CheckProgram(const v1::Engine& engine);

// Fails, with the way out, if a program has a file that must not leave the sender's machine.
absl::Status CheckMayGoToFleet(const v1::JobSpec& spec);

}  // namespace leitai
