#include "job/kinds/stages/kind.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "job/games/results_report.h"
#include "job/games/setup_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/sprt/report.h"
#include "job/kinds/stages/plan.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/report/json.h"
#include "job/report/outcome.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "job/versions/limit_flags.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

Fact StageFact(Wording label, const v1::Job& test) {
  const v1::Pairing& pairing = test.sprt().match().pairings(0);
  const Wording job = LinkedToJob(test.id(), Say("job {id}", {{"id", std::to_string(test.id())}}));
  const Wording start =
      Say("{outcome} at {limits} ({job})", {{"outcome", Word(OutcomeWord(test))},
                                            {"limits", LimitsWording(SharedLimits(test.spec()))},
                                            {"job", job}});
  if (!pairing.has_estimate()) return {std::move(label), start};
  return {std::move(label),
          List({start, List({"Elo " + EloText(pairing.estimate()), LlrText(test.sprt()),
                             Amount(test.games(), "game")})},
               ": ")};
}

void AddStagesResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  report.answer = SprtAnswer(*job.jobs().rbegin());
  Section& charts = report.sections.emplace_back(Section{Say("The tests")});
  for (const v1::Job& test : job.jobs()) {
    const Wording label = charts.charts.empty() ? Say("Short") : Say("Long");
    report.facts.push_back(StageFact(label, test));
    charts.charts.push_back(LlrChart(test.sprt()));
    charts.charts.back().y.title = List({"LLR", label}, ": ");
  }
  if (job.jobs_size() == 1) {
    report.facts.push_back(
        {Say("Long"), Say("at {limits}, only if the short test passes",
                          {{"limits", LimitsWording(LimitPairs(job.spec().stages().then()))}})});
  }
  report.facts.push_back({"SPRT", HypothesesWording(job.spec().stages().sprt())});
}

Extent StagesExtent(const v1::Job& job) {
  if (job.jobs().empty() || job.state() == v1::JOB_STATE_FINISHED)
    return {Amount(job.games(), "game")};
  Extent extent = SprtExtent(*job.jobs().rbegin());
  extent.text = List(
      {job.jobs_size() == 1 ? Say("the short test") : Say("the long test"), extent.text}, ": ");
  return extent;
}

}  // namespace

const Flag& ThenFlag() {
  static const Flag kFlag = TextFlag(
      {.name = "then",
       .help =
           "if the test passes, make it again under these limits, such as 60+0.6 or nodes=80000",
       .placeholder = "LIMITS",
       .stored = [](const v1::JobSpec& spec) { return OtherLimitsText(spec.stages().then()); }});
  return kFlag;
}

absl::Status MakeStagesOf(const Arguments& arguments, v1::JobSpec& spec) {
  const Given& given = *arguments.Last(ThenFlag());
  v1::Stages stages;
  *stages.mutable_sprt() = spec.sprt();
  ASSIGN_OR_RETURN(*stages.mutable_then(),
                   At(given.place, ParseOtherLimits(given.text, SharedLimits(spec))));
  *spec.mutable_stages() = stages;
  return absl::OkStatus();
}

JobKind StagesKind() {
  return {.name = "stages",
          .flags = {ThenFlag()},
          .as_written = ShortTestOf,
          .is_workflow = true,
          .takes_sweeps = true,
          .make = MakeStages,
          .extent = StagesExtent,
          .add_json =
              [](const v1::Job& job, Json& json) {
                json["then"] = LimitKeys(LimitPairs(job.spec().stages().then()));
              },
          .add_results = AddStagesResults};
}

}  // namespace leitai
