// The commands of `leitai`.
#pragma once

#include <vector>

#include "cli/args/command.h"
#include "cli/output/print.h"

namespace leitai {

Command RootCommand();

// One for each kind of job, and `run`.
std::vector<Command> PlayCommands();
Command JobCommand();
Command CoordinatorCommand();
Command WorkerCommand();
Command WorkersCommand();
Command TokenCommand();
Command BackupCommand();
Command EnginesCommand();
Command CheckEngineCommand();
Command OpeningsCommand();
Command GenerateCommand();
Command ExportCommand();
Command FitCommand();
Command AnalyzeCommand();
Command JudgeCommand();
Command PerftCommand();
Command StatsCommand();

inline const Flag kJsonFlag = {"json", "", "print the result as JSON"};
inline const Flag kLogEnginesFlag = {"log-engines", "DIR",
                                     "write all that programs say and hear into this folder"};

// Prints a command's result, in the form that was asked for.
absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, const Json& json,
                                       std::string_view text, ExitStatus status = kExitDone);

// The same, with warnings in both forms.
absl::StatusOr<ExitStatus> PrintResult(const Arguments& arguments, Json json, std::string text,
                                       const std::vector<std::string>& warnings);

}  // namespace leitai
