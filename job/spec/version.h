// A version is everything that decides how an engine plays: its program or source, the files that
// it reads, and its arguments, environment and settings. Its id is a hash of their contents.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// Works the id out. It is the same on every machine, and whatever the engine's name, limits and
// paths. Stored ids are compared with new ones, so what goes into it must not change.
std::string VersionId(const v1::Engine& engine);

// Whether the text has the form of an id.
bool IsVersionId(std::string_view text);

// Gives each engine the id that it lacks, as those of jobs stored in format 1 do.
void AddMissingVersions(v1::JobSpec& spec);

// A warning for each engine that is the same version as an earlier one, under the same limits.
std::vector<v1::Remark> SameVersionWarnings(const v1::JobSpec& spec);

// Programs match an option's name whatever its case, and take an underscore for a space.
std::string OptionKey(std::string_view name);

}  // namespace leitai
