#include "cli/output/junit.h"

#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "cli/output/job_text.h"

namespace leitai {
namespace {

// XML cannot hold control characters, U+FFFE or U+FFFF at all.
std::string XmlText(std::string_view text) {
  return absl::StrReplaceAll(HtmlText(text), {{"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}});
}

std::string Grounds(const v1::Job& job) {
  if (job.state() != v1::JOB_STATE_FINISHED)
    return fmt::format("the job is {}", StateName(job.state()));
  if (job.has_sprt()) return LlrText(job.spec().sprt(), job.sprt());
  std::vector<std::string> findings;
  for (const v1::EngineSpeed& row : job.speed().engines()) {
    if (row.verdict() == job.verdict()) findings.push_back(ComparisonText(job.spec(), row));
  }
  return Join(findings, " ");
}

}  // namespace

std::string JunitText(const v1::Job& job, std::string_view report) {
  const bool error = job.state() != v1::JOB_STATE_FINISHED;
  const bool failure = !error && job.verdict() == v1::VERDICT_FAILED;
  const bool skipped = !error && job.verdict() == v1::VERDICT_INCONCLUSIVE;
  std::vector<std::string> engines;
  for (const v1::Engine& engine : job.spec().engines()) engines.push_back(engine.name());
  const std::string outcome = !(error || failure || skipped)
                                  ? ""
                                  : fmt::format("      <{} message=\"{}\"/>\n",
                                                error     ? "error"
                                                : failure ? "failure"
                                                          : "skipped",
                                                XmlText(Grounds(job)));
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="leitai" tests="1" failures="{:d}" errors="{:d}" skipped="{:d}">
    <testcase classname="leitai.{}" name="{}">
{}      <system-out>{}</system-out>
    </testcase>
  </testsuite>
</testsuites>
)",
      failure, error, skipped, KindName(job.spec()),
      XmlText(job.spec().name().empty() ? Join(engines, " against ") : job.spec().name()), outcome,
      XmlText(report));
}

}  // namespace leitai
