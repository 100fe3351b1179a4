#pragma once

#include <filesystem>
#include <optional>

#include "base/status.h"
#include "job/kinds/kind.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// As JobKind's.
void AddFitJson(const v1::Job& job, Json& json);
void AddFitResults(const v1::Job& job, const JobSetup& setup, Report& report);
absl::StatusOr<ResultFile> FittedFile(const v1::Job& job, JobReader& jobs,
                                      const std::optional<std::filesystem::path>& path);

}  // namespace leitai
