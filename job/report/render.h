// A report in each of its forms. Users' text stays text in all of them.
#pragma once

#include <string>
#include <string_view>

#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"

namespace leitai {

std::string TerminalReport(const Report& report);
std::string TerminalTable(const Table& table);

// The head is a block of code, so that it stays lined up in a pull request.
std::string MarkdownReport(const Report& report);

// A fragment, without the charts.
std::string HtmlFragment(const Report& report);

// One test case. A test that failed is a failure, one that was inconclusive is skipped, and a job
// that did not finish is an error.
std::string JunitReport(const Report& report);

// What the dashboard draws. dashboard/page/types.js has its shape.
Json ReportJson(const Report& report);
Json WordingJson(const Wording& wording);

// The outcome with the answer, then the facts, with their labels lined up.
std::string HeadText(const Report& report);

// Text that a browser shows as it is.
std::string HtmlText(std::string_view text);

}  // namespace leitai
