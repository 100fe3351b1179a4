#include "job/job_report.h"

#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "job/games/setup_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/kinds/reproduce.h"
#include "job/report/outcome.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

std::vector<v1::Remark> RemarksOf(const v1::Job& job) {
  std::vector<v1::Remark> remarks;
  const v1::Incidents& incidents = job.incidents();
  if (incidents.revoked_attempts() > 0) {
    remarks.push_back(Note("revoked_attempts", "{attempts} lost or void, revoked, and issued again",
                           {{"attempts", Count(incidents.revoked_attempts(), "attempt")}}));
  }
  if (incidents.verified_units() > 0) {
    remarks.push_back(Note("verified_units",
                           "a second worker played {units} again, and {n} differed",
                           {{"units", Count(incidents.verified_units(), "unit")},
                            {"n", std::to_string(incidents.mismatched_units())}}));
  }
  remarks.insert(remarks.end(), job.remarks().begin(), job.remarks().end());
  return remarks;
}

void AddSetupAndResults(const v1::Job& job, const JobKind& kind, Report& report) {
  const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  const absl::StatusOr<JobSetup> written = ReadSpec(AsWritten(job.spec()));
  if (!setup.ok() || !written.ok() || KindOf(written->spec) == nullptr) return;
  if (job.units() > 0 || !job.jobs().empty() || job.spec().has_range())
    kind.add_results(job, *setup, report);
  if (job.state() != v1::JOB_STATE_FINISHED)
    report.facts.push_back({Say("So far"), kind.extent(job).text});
  if (!job.waiting().empty()) report.facts.push_back({Say("Waiting"), job.waiting()});
  // The kind may have given its conditions itself. A later stage has limits of its own.
  const auto is_conditions = [](const Fact& fact) {
    return fact.label.text == "Played" || fact.label.text == "Setup";
  };
  if (std::ranges::none_of(report.facts, is_conditions)) {
    report.facts.push_back(ConditionsFact(*written, KindOf(written->spec) == &kind));
    if (!kind.has_games) report.facts.back().label = Say("Setup");
  }
  if (!written->engines.empty())
    report.sections.push_back(EnginesSection(*written, KindOf(written->spec)->roles));
}

Fact IdentityFact(const v1::Job& job, const std::string& kind) {
  const Wording parent =
      LinkedToJob(job.parent(), Say("part of job {id}", {{"id", std::to_string(job.parent())}}));
  return {Say("Job"), List({std::to_string(job.id()), Word(kind), job.spec().name(),
                            job.parent() == 0 ? "" : parent})};
}

}  // namespace

Report JobReport(const v1::Job& job) {
  const JobKind* kind = KindOf(job.spec());
  Report report{.job = job.id(),
                .kind = kind == nullptr ? "unknown" : kind->name,
                .title = TitleOf(job),
                .outcome = OutcomeWord(job),
                .answer = Say("there are no results yet")};
  if (kind != nullptr) AddSetupAndResults(job, *kind, report);
  report.facts.push_back(IdentityFact(job, report.kind));
  if (!job.spec().note().empty()) report.facts.push_back({Say("Note"), job.spec().note()});
  if (const std::string& error = job.error(); !error.empty()) {
    const size_t end = error.find('\n');
    report.answer = error.substr(0, end);
    if (end != std::string::npos) report.error_detail = error.substr(end + 1);
  }
  const std::vector<v1::Remark> remarks = RemarksOf(job);
  report.warnings = GroupRemarks(remarks, true);
  report.notes = GroupRemarks(remarks, false);
  return report;
}

Report FullJobReport(const v1::Job& job) {
  Report report = JobReport(job);
  if (const JobKind* kind = KindOf(AsWritten(job.spec())); kind != nullptr && kind->command.empty())
    return report;
  report.sections.push_back(
      {Say("To reproduce it"),
       {Say("This makes the same job again:"), Verbatim{ReproducingCommand(job)}}});
  return report;
}

Extent ExtentOf(const v1::Job& job) {
  const JobKind* kind = KindOf(job.spec());
  return kind == nullptr ? Extent() : kind->extent(job);
}

Wording TitleOf(const v1::Job& job) {
  if (!job.spec().name().empty()) return job.spec().name();
  const v1::JobSpec spec = AsWritten(job.spec());
  if (spec.engines_size() == 1) return spec.engines(0).name();
  if (spec.engines_size() == 2)
    return Say("{a} against {b}", {{"a", spec.engines(0).name()}, {"b", spec.engines(1).name()}});
  return spec.engines().empty() ? Word(spec.game()) : Amount(spec.engines_size(), "engine");
}

}  // namespace leitai
