#pragma once

#include <atomic>
#include <string>

#include "base/system/process.h"

namespace leitai {

struct CommandResult {
  bool succeeded = false;
  // As Process::Ending.
  std::string ending;
  // The last `most_bytes` of each stream.
  std::string output;
  std::string errors;
};

// Runs a program to its end with no input, and then ends whatever it left running. Fails if it
// cannot start, takes longer than `patience`, or `stop` is set.
absl::StatusOr<CommandResult> RunCommand(ProcessOptions options, Duration patience,
                                         size_t most_bytes,
                                         const std::atomic<bool>* stop = nullptr);

}  // namespace leitai
