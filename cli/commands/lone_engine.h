#pragma once

#include "base/status.h"
#include "cli/commands/examiner.h"
#include "job/options/arguments.h"
#include "job/spec/setup.h"
#include "job/versions/program_sources.h"
#include "worker/players/player.h"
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
  const PlayerContext& player_context() const { return examiner_.player_context(); }

 private:
  ProgramSources sources_;
  ProgramExaminer examiner_;
};

}  // namespace leitai
