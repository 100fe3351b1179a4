// Finds, once for a job, what a program is and which files it reads; and holds other copies to
// that.
#pragma once

#include <filesystem>
#include <vector>

#include "worker/copies/file_finder.h"
#include "worker/players/session.h"

namespace leitai {

// Probes the engine under the job's rules, and gives its profile. With a finder, the files that it
// reads are found too, and the profile is of a copy that has only those. `player_context` must
// install from the finder's cache. An error names the engine.
absl::StatusOr<v1::Profile> ExamineProgram(const JobSetup& job, EngineSetup engine,
                                           FileFinder* finder, const PlayerContext& player_context);

// How to talk to an engine that has a profile.
absl::StatusOr<ProtocolChoice> ChoiceOf(const JobSetup& job, const EngineSetup& engine);

// Fails with FailedPrecondition, and the cause, unless a copy here starts and searches as the
// engine's profile says.
absl::Status CheckCopy(const JobSetup& job, const EngineSetup& engine,
                       const PlayerContext& player_context);

}  // namespace leitai
