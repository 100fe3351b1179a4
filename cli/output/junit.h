#pragma once

#include <string>

#include "leitai/v1/control.pb.h"

namespace leitai {

// The job as one test case, with `report` as its output. A test that failed is a failure, one that
// was inconclusive is skipped, and a job that did not finish is an error.
std::string JunitText(const v1::Job& job, std::string_view report);

}  // namespace leitai
