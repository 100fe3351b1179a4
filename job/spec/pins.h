// A job pins its built-in engines and its rules, so that one result never mixes two versions of
// them.
#pragma once

#include <string>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/setup.h"

namespace leitai {

// A hash of a built-in engine's moves, scores and node counts in a few short games.
std::string EngineSignature(const Game& game, const EngineSetup& engine);

// Each fails with FailedPrecondition and the cause if this build or machine differs from the job.
absl::Status CheckVersions(const JobSetup& job);
absl::Status CheckBuiltinEngines(const JobSetup& job);

}  // namespace leitai
