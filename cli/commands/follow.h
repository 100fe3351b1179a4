// Seeing a job through to its end.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/status.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "coordinator/client/control_client.h"
#include "job/kinds/kind.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

inline const auto kDetachFlag =
    SwitchFlag({.name = "detach", .help = "with --coordinator: start the job and return"});
inline const auto kRequestIdFlag = TextFlag(
    {.name = "request-id",
     .help =
         "with --coordinator: the command follows the same job whenever it is run with this id"});

// The flags of every command that makes a job run.
Flags RunningFlags();

// Opens the connection, has `start` set a job going there, starts local workers if they are needed,
// and follows the job.
absl::StatusOr<ExitStatus> StartAndFollow(
    const Arguments& arguments,
    const std::function<absl::StatusOr<v1::Job>(ControlClient&)>& start);

// Shows progress until the job stops or Ctrl-C is pressed, and then prints its report. `runs_here`
// says whether the job ends with this command.
absl::StatusOr<ExitStatus> Follow(const Arguments& arguments, ControlConnection& connection,
                                  v1::Job job, bool runs_here);

absl::StatusOr<ExitStatus> PrintJob(const Arguments& arguments, const v1::Job& job,
                                    ExitStatus status = kExitDone);

// To standard output if there is no path.
absl::Status WriteResultFile(ControlClient& control, const ResultFile& file,
                             const std::optional<std::filesystem::path>& path);

}  // namespace leitai
