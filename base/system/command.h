#pragma once

#include <atomic>
#include <string>

#include "base/system/process.h"

namespace leitai {

struct CommandResult {
  bool succeeded = false;
  // A shell says so of a command that the machine does not have.
  bool was_not_found = false;
  // As Process::Ending, or that it took too long.
  std::string ending;
  // The last `most_bytes` of each stream.
  std::string output;
  std::string errors;
};

// Runs a program with no input to its end, or for as long as `patience`, and then ends whatever it
// left running. Fails if it cannot start, or `stop` is set.
absl::StatusOr<CommandResult> RunCommand(ProcessOptions options, Duration patience,
                                         size_t most_bytes,
                                         const std::atomic<bool>* stop = nullptr);

}  // namespace leitai
