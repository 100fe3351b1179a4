#pragma once

#include <filesystem>
#include <optional>

#include "job/kinds/kind.h"

namespace leitai {

// As JobKind's.
Extent ReviewExtent(const v1::Job& job);
void AddReviewJson(const v1::Job& job, Json& json);
void AddReviewResults(const v1::Job& job, const JobSetup& setup, Report& report);
Json ReviewAnnotations(const v1::UnitResult& result);

// The worst moves, as a suite.
absl::StatusOr<ResultFile> BlunderSuite(const v1::Job& job, JobReader& jobs,
                                        const std::optional<std::filesystem::path>& path);

}  // namespace leitai
