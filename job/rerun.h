// A stored job as the start of a new one. The job must have the values of its programs' variables.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/status.h"
#include "job/kinds/registry.h"
#include "job/kinds/reproduce.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Sources in which the job's versions and books stand in for the files that they came from.
absl::StatusOr<ProgramSources> SourcesOf(const v1::Job& job, const BookReader& book_of);

// The job's arguments, with `changes` in place of its own. It has no note but a new one.
absl::StatusOr<WrittenJob> ChangedJob(const v1::Job& job, const Arguments& changes);

// A warning for each built-in engine of the job that has changed since.
std::vector<v1::Remark> ChangedEngineWarnings(const v1::Job& job);

}  // namespace leitai
