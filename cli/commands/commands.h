// The commands of `leitai`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/args/command.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/report/json.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

Command RootCommand();

// The commands of the kinds of job that follow these words of a command line.
std::vector<Command> KindCommands(const std::vector<std::string>& words = {});
Command RunFileCommand();
Command RerunCommand();
Command ListJobsCommand();
Command RatingsCommand();
Command JobCommand();
Command CoordinatorCommand();
Command WorkerCommand();
Command WorkersCommand();
Command TokenCommand();
Command BackupCommand();
Command EnginesCommand();
Command CheckEngineCommand();
Command OpeningsCommand();

Command ExportCommand();

Command AnalyzeCommand();
Command JudgeCommand();
Command PerftCommand();
Command StatsCommand();

inline const auto kJsonFlag = SwitchFlag({.name = "json", .help = "print the result as JSON"});
inline const auto kPrintJobFlag =
    SwitchFlag({.name = "print-job", .help = "print this as a job file, and play nothing"});
inline const Flag kLogEnginesFlag =
    PathFlag({.name = "log-engines",
              .help = "write all that programs say and hear into this folder",
              .placeholder = "DIR"});

// Prints a command's result, in the form that was asked for.
absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, const Json& json,
                                       std::string_view text, ExitStatus status = kExitDone);

// The same, with warnings in both forms.
absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, Json json, std::string text,
                                       const std::vector<v1::Remark>& warnings);

}  // namespace leitai
