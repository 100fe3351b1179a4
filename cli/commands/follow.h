// Seeing a job through to its end.
#pragma once

#include <functional>

#include "cli/args/command.h"
#include "cli/client/venue.h"

namespace leitai {

// The flags of every command that makes a job run.
Flags RunningFlags();

// Opens the venue, has `start` set a job going there, starts local workers if they are needed, and
// follows the job.
absl::StatusOr<ExitStatus> StartAndFollow(
    const Arguments& arguments,
    const std::function<absl::StatusOr<v1::Job>(ControlClient&)>& start);

// Shows progress until the job stops or Ctrl-C is pressed, and then prints its report. `runs_here`
// says whether the job ends with this command.
absl::StatusOr<ExitStatus> Follow(const Arguments& arguments, Venue& venue, v1::Job job,
                                  bool runs_here);

absl::StatusOr<ExitStatus> PrintJob(const Arguments& arguments, const v1::Job& job,
                                    ExitStatus status = kExitDone);

}  // namespace leitai
