#include "dashboard/routes/html_report.h"

#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "base/system/sha256.h"
#include "dashboard/page/page_files.h"
#include "job/job_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/outcome.h"
#include "job/report/render.h"
#include "job/report/report.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

std::string ScriptUrl(std::string_view name) {
  return "data:text/javascript;charset=utf-8;base64," +
         absl::Base64Escape(std::string(PageFiles().at(name)));
}

Json JsonWithOffers(const v1::Job& job, const Report& report) {
  Json json = ReportJson(report);
  const JobKind* kind = KindOf(job.spec());
  const Extent extent = ExtentOf(job);
  json.update({{"extent",
                {{"text", WordingJson(extent.text)},
                 {"done", extent.done},
                 {"left", extent.is_open_ended ? 0 : extent.left}}},
               {"may_resume", MayResume(job)},
               {"lists_games", kind != nullptr && kind->has_games && !kind->is_workflow},
               {"may_rerun", KindOf(AsWritten(job.spec())) != nullptr &&
                                 !KindOf(AsWritten(job.spec()))->command.empty()},
               {"has_book", job.spec().openings().has_book()}});
  return json;
}

}  // namespace

Json PageReportJson(const v1::Job& job, bool head_only) {
  Json json = JsonWithOffers(job, head_only ? JobReport(job) : FullJobReport(job));
  if (head_only) json["sections"] = json["notes"] = Json::array();
  return json;
}

std::string HtmlReport(const v1::Job& job, const Report& report) {
  const Json content = {{"id", job.id()},
                        {"created", TimeText(job.create_time())},
                        {"report", JsonWithOffers(job, report)}};
  const std::string data = absl::StrReplaceAll(JsonText(content), {{"<", "\\u003c"}});
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'">
<title>Leitai job {id}</title>
<style nonce="{nonce}">{style}</style>
</head>
<body>
<main>
{plain}</main>
<script type="application/json" id="content">{data}</script>
<script nonce="{nonce}" src="{charts}"></script>
<script nonce="{nonce}" src="{script}"></script>
</body>
</html>
)",
      // No text in the job can know a hash of the job.
      fmt::arg("nonce", Sha256(data)), fmt::arg("id", job.id()),
      fmt::arg("style", PageFiles().at("style.css")), fmt::arg("plain", HtmlFragment(report)),
      fmt::arg("data", data), fmt::arg("charts", ScriptUrl("chart.min.js")),
      fmt::arg("script", ScriptUrl("report.js")));
}

}  // namespace leitai
