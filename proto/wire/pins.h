// A job pins its engines and rules, so that one result never mixes two versions of them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "proto/wire/setup.h"

namespace leitai {

// A hash of a built-in engine's moves, scores and node counts in a few short games.
std::string EngineSignature(const Game& game, const EngineSetup& engine);

// The executable, then the other files.
std::vector<const v1::PinnedFile*> PinnedFiles(const v1::Program& program);

// The hashes of the files and bundles that a worker may have to download.
std::set<std::string> TravellingFiles(const v1::JobSpec& spec);

// Each fails with FailedPrecondition and the cause if this build or machine differs from the job.
absl::Status CheckVersions(const JobSetup& job);
absl::Status CheckBuiltinEngines(const JobSetup& job);
// NotFound if the file is not here at all. Quick while its size, times and inode stay as they were.
// Thread-safe.
absl::Status CheckFile(const v1::PinnedFile& file);

}  // namespace leitai
