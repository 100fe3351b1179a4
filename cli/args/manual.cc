#include <algorithm>
#include <map>

#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "cli/args/command.h"
#include "job/options/flag.h"

namespace leitai {
namespace {

constexpr const char* kManualEnd = R"(.SH EXIT STATUS
0: done, or passed. 1: the test failed. 2: bad input. 3: inconclusive.
4: the job or the connection broke. 130: interrupted.
.SH FILES
.TP
.I ~/.local/share/leitai
Jobs, their games, and the tokens.
.TP
.I ~/.cache/leitai
The programs that a worker has downloaded or built.
.SH SEE ALSO
The full manual is installed under
.IR share/doc/leitai ,
and job files that run under
.IR share/leitai/examples .
)";

// A line that roff shows as it is.
std::string Roff(const std::string& text) {
  return "\\&" +
         absl::StrReplaceAll(
             text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"~", "\\(ti"}}) +
         "\n";
}

std::string FlagEntry(const std::string& term, const Flag& flag) {
  return ".TP\n.B " + Roff(term) + Roff(flag.HelpText());
}

std::string FlagEntry(const Flag& flag) {
  return FlagEntry(std::string(Trim("--" + flag.name + " " + flag.placeholder)), flag);
}

// A group of flags that commands share is written once, into `groups`.
std::string CommandEntries(const Command& command, const std::string& words,
                           std::map<std::string, std::map<std::string, Flag>>& groups) {
  std::string text;
  if (command.run) {
    const std::optional<Flag>& operands = command.operands;
    text =
        ".SS " +
        Roff(words +
             (operands ? " " + operands->placeholder + (operands->repeatable ? "..." : "") : "")) +
        Roff(command.summary + "." +
             (command.alias.empty() ? "" : " Also: " + command.alias + ".")) +
        ".PP\n.EX\n" + Roff(command.example) + ".EE\n";
    if (operands) text += FlagEntry(operands->placeholder, *operands);
    std::vector<std::string> shared;
    for (const Flag& flag : command.flags) {
      if (flag.group.empty()) {
        text += FlagEntry(flag);
        continue;
      }
      groups[flag.group].emplace(flag.name, flag);
      if (std::ranges::count(shared, flag.group) == 0) shared.push_back(flag.group);
    }
    if (!shared.empty()) text += ".PP\n" + Roff("Shared flags: " + Join(shared, "; ") + ".");
  }
  for (const Command& subcommand : command.subcommands)
    text += CommandEntries(subcommand, words + " " + subcommand.name, groups);
  return text;
}

}  // namespace

std::string ManualPage(const Command& root, const std::string& version) {
  std::map<std::string, std::map<std::string, Flag>> groups;
  std::string text = fmt::format(
      ".TH {0} 1 \"\" \"{1} {2}\"\n.ad l\n.nh\n.SH NAME\n{1} \\- {3}\n.SH SYNOPSIS\n.B {1}\n"
      "COMMAND [FLAG...] [OPERAND...]\n.SH COMMANDS\n{4}.SH SHARED FLAGS\n",
      Upper(root.name), root.name, version, root.summary, CommandEntries(root, root.name, groups));
  for (const auto& [group, flags] : groups) {
    text += ".SS " + Roff(group);
    for (const auto& [name, flag] : flags) text += FlagEntry(flag);
  }
  return text + kManualEnd;
}

}  // namespace leitai
