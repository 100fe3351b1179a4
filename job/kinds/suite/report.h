#pragma once

#include "job/report/json.h"
#include "job/report/report.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// As JobKind's.
Extent SuiteExtent(const v1::Job& job);
void AddSuiteJson(const v1::Job& job, Json& json);
void AddSuiteResults(const v1::Job& job, const JobSetup& setup, Report& report);

}  // namespace leitai
