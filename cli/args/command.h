// Commands as data, from which the command line, its help and its completion follow.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

enum ExitStatus : uint8_t {
  kExitDone = 0,
  kExitTestFailed = 1,
  kExitBadInput = 2,
  kExitInconclusive = 3,
  kExitBroken = 4,
  kExitInterrupted = 130,
};

struct Command {
  std::string name;
  std::string alias;
  // Its heading in the list of commands.
  std::string purpose;
  std::string summary;
  std::string example;
  // The words that follow no flag, if it takes any.
  std::optional<Flag> operands;
  Flags flags;
  // Absent if a subcommand is needed.
  std::function<absl::StatusOr<ExitStatus>(const Arguments&)> run;
  std::vector<Command> subcommands;
};

// The whole tree of commands as a manual page, in roff, and as a completion script for Bash.
std::string ManualPage(const Command& root, const std::string& version);
std::string BashCompletion(const Command& root);

// Runs the command that the command line names, or prints help or the version.
absl::StatusOr<ExitStatus> RunCommandLine(const Command& root, const std::string& version, int argc,
                                          const char* const* argv);

}  // namespace leitai
