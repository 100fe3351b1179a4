#pragma once

#include "cli/args/arguments.h"
#include "cli/job/examiner.h"
#include "worker/players/session.h"

namespace leitai {

// What a program needs in order to run inside this command, with no coordinator or worker.
class LoneEngineHost {
 public:
  explicit LoneEngineHost(const Arguments& arguments);

  // Completes the version of the job's one engine, which is a program, and prints its warnings.
  // Gives how to talk to it.
  absl::StatusOr<ProtocolChoice> Examine(JobSetup& job);

  ProgramSources& sources() { return sources_; }
  ProgramExaminer& examiner() { return examiner_; }
  const Surroundings& surroundings() const { return examiner_.surroundings(); }

 private:
  ProgramSources sources_;
  ProgramExaminer examiner_;
};

}  // namespace leitai
