#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "job/kinds/kind.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// A job as a user writes it, in a command or a job file.
struct WrittenJob {
  const JobKind* kind = nullptr;
  Arguments arguments;
};

// What makes a job with this spec, with commits in place of refs and programs by their versions.
absl::StatusOr<WrittenJob> WrittenJobOf(const v1::JobSpec& spec);

// The job's spec, in which a book that was sent as no file has the path that BookFileOf gives.
v1::JobSpec WithBookFile(const v1::Job& job);
std::string BookFileOf(const v1::Job& job);

// The line of shell that writes that file, if the text names it.
std::string BookExportFor(const v1::Job& job, std::string_view text);

// As WrittenJobOf, as a shell command.
absl::StatusOr<std::string> CommandOf(const v1::JobSpec& spec);

// The same for a stored job. A book that was sent as no file is exported first.
std::string ReproducingCommand(const v1::Job& job);

}  // namespace leitai
