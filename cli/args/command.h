// Commands and flags as data, so that the command line, its help and job files have one source.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/args/arguments.h"

namespace leitai {

enum ExitStatus : uint8_t {
  kExitDone = 0,
  kExitTestFailed = 1,
  kExitBadInput = 2,
  kExitInconclusive = 3,
  kExitBroken = 4,
  kExitInterrupted = 130,
};

struct Flag {
  std::string name;
  // What help calls its value; empty for a switch.
  std::string value;
  std::string help;
  // Its values add up. Otherwise the last one counts.
  bool repeatable = false;
  // The variable that gives it when the command line does not.
  std::string variable;
  // Its heading in help; the command's own flags have none.
  std::string group;

  // A value that is a path must be called FILE or DIR.
  bool names_path() const { return value.starts_with("FILE") || value.starts_with("DIR"); }
  std::string HelpText() const { return variable.empty() ? help : help + " ($" + variable + ")"; }
};

// The flag for a key or an option: "Opening_Plies" gives "opening-plies".
std::string FlagName(std::string_view key);

using Flags = std::vector<Flag>;

inline Flags operator+(Flags a, const Flags& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

inline Flags Grouped(const std::string& group, Flags flags) {
  for (Flag& flag : flags) flag.group = group;
  return flags;
}

struct Command {
  std::string name;
  std::string alias;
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
