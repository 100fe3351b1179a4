#include "cli/commands/commands.h"

#include <string>
#include <string_view>
#include <utility>

#include "base/encoding.h"
#include "base/status.h"
#include "cli/output/print.h"
#include "job/job_json.h"
#include "job/kinds/kind.h"
#include "job/options/arguments.h"
#include "job/report/json.h"
#include "job/spec/remark.h"
#include "leitai/v1/report.pb.h"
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
      .subcommands = KindCommands()};
  const auto add = [&](const char* purpose, std::vector<Command> commands) {
    for (Command& command : commands) {
      command.purpose = purpose;
      root.subcommands.push_back(std::move(command));
    }
  };
  add(kToFollow, {RatingsCommand()});
  add(kToTrain, {OpeningsCommand()});
  add("For any job", {RunFileCommand(), JobCommand()});
  add("For a fleet",
      {CoordinatorCommand(), WorkerCommand(), WorkersCommand(), TokenCommand(), BackupCommand()});
  add("About engines, positions and records",
      {EnginesCommand(), AnalyzeCommand(), JudgeCommand(), PerftCommand(), StatsCommand()});
  add("Help", {PrintingCommand({.name = "manual",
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
  RETURN_IF_ERROR(arguments.Get(kJsonFlag) ? PrintJson(json) : Print(text));
  return status;
}

absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, Json json, std::string text,
                                       const std::vector<v1::Remark>& warnings) {
  AddRemarksJson(warnings, json);
  for (const v1::Remark& warning : warnings)
    text += fmt::format("warning: {}\n", Printable(RemarkText(warning)));
  return PrintResult(arguments, json, text);
}

}  // namespace leitai
