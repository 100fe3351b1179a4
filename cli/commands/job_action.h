// What the commands that name a job have in common.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/status.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

inline const Flag kAnyJob = TextFlag(
    {.name = "id", .help = "the job's number", .placeholder = "ID", .otherwise = "the newest job"});
inline const Flag kNamedJob =
    TextFlag({.name = "id", .help = "the job's number", .placeholder = "ID"});

// A command that only asks about jobs should not make a data folder.
bool HasNoDataFolder(const Arguments& arguments);

// 0 stands for the newest.
absl::StatusOr<uint64_t> ReadJobId(const Arguments& arguments);

using JobAction =
    std::function<absl::StatusOr<ExitStatus>(const Arguments&, ControlConnection&, uint64_t id)>;

// A command's `run`, which opens the connection first.
std::function<absl::StatusOr<ExitStatus>(const Arguments&)> Connected(JobAction action);

}  // namespace leitai
