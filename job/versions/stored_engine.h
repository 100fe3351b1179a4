// From a stored engine back to the words that users write and read.
#pragma once

#include <vector>

#include "engine/formats/record.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// All but those that a built-in engine has anyway.
std::vector<v1::Setting> OwnSettings(const EngineSetup& engine);

// Text that gives this version again, with commits in place of refs, and with no limits.
EngineText TextOf(const EngineSetup& engine);

RecordedVersion RecordedVersionOf(const EngineSetup& engine);

// Every file of a program's that the job lists, by its path, the main one first.
std::vector<const v1::PinnedFile*> ListedFiles(const v1::Program& program);

}  // namespace leitai
