#include "cli/commands/commands.h"

#include "base/encoding.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

Command PrintingCommand(Command command, std::string (*make)()) {
  command.run = [make](const Arguments&) -> absl::StatusOr<ExitStatus> {
    RETURN_IF_ERROR(Print(make()));
    return kExitDone;
  };
  return command;
}

}  // namespace

Command RootCommand() {
  Command root{
      .name = "leitai",
      .summary = "Leitai plays and rates Xiangqi and Gomoku engines, on one machine or many.",
      .example = "leitai match --game gomoku patterns runs --games 1000",
      .subcommands = PlayCommands()};
  root.subcommands.insert(
      root.subcommands.end(),
      {FitCommand(), JobCommand(), CoordinatorCommand(), WorkerCommand(), WorkersCommand(),
       TokenCommand(), BackupCommand(), EnginesCommand(), AnalyzeCommand(), JudgeCommand(),
       PerftCommand(), StatsCommand(), OpeningsCommand(),
       PrintingCommand({.name = "manual",
                        .summary = "Print the manual page, in roff",
                        .example = "leitai manual | man -l -"},
                       [] { return ManualPage(RootCommand(), LeitaiVersion()); }),
       PrintingCommand({.name = "completion",
                        .summary = "Print a completion script for Bash",
                        .example = "source <(leitai completion)"},
                       [] { return BashCompletion(RootCommand()); })});
  return root;
}

absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, const Json& json,
                                       std::string_view text, ExitStatus status) {
  ASSIGN_OR_RETURN(const bool as_json, arguments.Switch(kJsonFlag.name));
  RETURN_IF_ERROR(as_json ? PrintJson(json) : Print(text));
  return status;
}

absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, Json json, std::string text,
                                       const std::vector<std::string>& warnings) {
  json["warnings"] = warnings;
  for (const std::string& warning : warnings)
    text += fmt::format("warning: {}\n", Printable(warning));
  return PrintResult(arguments, json, text);
}

}  // namespace leitai
