#pragma once

#include <filesystem>
#include <optional>

#include "job/kinds/kind.h"

namespace leitai {

// As JobKind's.
Extent EvolveExtent(const v1::Job& job);
void AddEvolveJson(const v1::Job& job, Json& json);
void AddEvolveResults(const v1::Job& job, const JobSetup& setup, Report& report);
absl::StatusOr<ResultFile> ChampionsWeights(const v1::Job& job, JobReader& jobs,
                                            const std::optional<std::filesystem::path>& path);

}  // namespace leitai
