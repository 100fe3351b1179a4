// A job, for people.
#pragma once

#include "job/report/report.h"
#include "job/report/wording.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// The job must have its report.
Report JobReport(const v1::Job& job);

// The same, with the command that reproduces the job.
Report FullJobReport(const v1::Job& job);

Extent ExtentOf(const v1::Job& job);

// Its name, or else its engines.
Wording TitleOf(const v1::Job& job);

}  // namespace leitai
