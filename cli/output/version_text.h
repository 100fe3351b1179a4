// How reports and exports name the version that an engine played as.
#pragma once

#include <string>
#include <vector>

#include "cli/job/engine_text.h"
#include "cli/output/document.h"
#include "engine/formats/record.h"
#include "proto/wire/setup.h"

namespace leitai {

// As an engine's own keys: depth=4 and tc=10+0.1.
std::vector<EnginePair> LimitPairs(const Limits& limits);

// A time that reads back as itself.
std::string ExactTime(Duration time);

RecordedVersion RecordedVersionOf(const EngineSetup& engine);

// Every file of a program's that the job lists, by its path, the main one first.
std::vector<const v1::PinnedFile*> ListedFiles(const v1::Program& program);

// A table of the engines' versions, limits and sources, and then each program's files.
void AddVersions(const JobSetup& job, Document& document);

}  // namespace leitai
