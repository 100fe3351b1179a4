// One engine's score in a job, by opening, side, worker or length.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/spec/job_reader.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

std::vector<std::string> SplitNames();

struct ScoreSplit {
  Section section;
  Json json;
};

// `by` is one of SplitNames. An empty `engine` is the job's first. Of an engine that plays itself,
// the score is that of the side that starts.
absl::StatusOr<ScoreSplit> SplitScore(const v1::Job& job, JobReader& jobs, const std::string& by,
                                      std::string engine);

}  // namespace leitai
