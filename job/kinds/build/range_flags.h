// What the commands that go through a range of commits share.
#pragma once

#include <string>

#include "job/kinds/kind.h"

namespace leitai {

// The engine, whose `ref` is a range or a sweep.
Flag RangeOperands();

// --tags, and those for timing two commits.
Flags RangeFlags();

// As ReadMatch, with the range. If the job is to follow a branch, that is the last ref.
absl::Status ReadRange(const JobRequest& request, bool follows, Submission& submission);

// For the examination of the first commit, and for the workers of a local run.
v1::Workload RangeWorkload(v1::Measure by);

}  // namespace leitai
