#pragma once

#include <string>

#include "job/report/json.h"
#include "job/report/report.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// A job's report as the page draws it: what ReportJson gives, and how the job stands. A list of
// jobs needs only the head of each.
Json PageReportJson(const v1::Job& job, bool head_only = false);

// A page that needs no other file and no network. The dashboard's own code draws the report in it,
// with its charts; where scripts are off, it shows the rest.
std::string HtmlReport(const v1::Job& job, const Report& report);

}  // namespace leitai
