#include "job/kinds/sweep/kind.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "job/games/setup_report.h"
#include "job/kinds/registry.h"
#include "job/kinds/sweep/plan.h"
#include "job/report/figures.h"
#include "job/report/outcome.h"
#include "job/versions/flag_sweep.h"
#include "job/versions/limit_flags.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// The head of a job's own report.
Report HeadOf(const v1::Job& job) {
  Report head{.job = job.id(), .answer = Say("there are no results yet")};
  if (const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec()); setup.ok() && job.units() > 0)
    KindOf(job.spec())->add_results(job, *setup, head);
  return head;
}

Wording FactOf(const Report& head, std::string_view label) {
  const auto found = std::ranges::find(
      head.facts, label, [](const Fact& fact) { return std::string_view(fact.label.text); });
  return found == head.facts.end() ? "" : found->value;
}

Wording SweepAnswer(const v1::Job& job) {
  std::vector<Wording> labels;
  const v1::Job* example = nullptr;
  for (const v1::Job& step : job.jobs()) {
    const int variant = VariantOfStep(step.step());
    if (job.sweep().verdicts(variant) != job.verdict() || step.verdict() != job.verdict()) continue;
    const std::string label = VariantLabel(job.spec().variants(variant));
    if (std::ranges::count(labels, label, &Wording::text) == 0) labels.emplace_back(label);
    example = &step;
  }
  if (job.verdict() == v1::VERDICT_UNSPECIFIED || example == nullptr)
    return Say("the results of {variants} are below",
               {{"variants", Amount(job.spec().variants_size(), "variant")}});
  return Say("{answer}, with {variants}",
             {{"answer", HeadOf(*example).answer}, {"variants", List(labels, "; ")}});
}

void AddSweepResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  report.answer = SweepAnswer(job);
  const bool has_stages =
      job.spec().variants(0).spec().kind_case() != job.jobs(0).spec().kind_case();
  Table table{{{Say("Variant")},
               {Say("Limits")},
               Numbers(Say("Job")),
               {Say("Result")},
               {"Elo"},
               Numbers(Say("Games")),
               {Say("Finding")}}};
  for (const v1::Job& step : job.jobs()) {
    const Report head = HeadOf(step);
    // A test's verdict says it all.
    const bool is_test = step.verdict() != v1::VERDICT_UNSPECIFIED && step.games() > 0;
    table.rows.push_back(
        {Styled("name", VariantLabel(job.spec().variants(VariantOfStep(step.step())))),
         has_stages ? LimitsWording(SharedLimits(step.spec())) : "",
         LinkedToJob(step.id(), std::to_string(step.id())), Word(OutcomeWord(step)),
         FactOf(head, "Elo"), step.games() == 0 ? "" : Thousands(step.games()),
         is_test ? "" : List({head.answer, FactOf(head, "Time")}, "; ")});
  }
  report.sections.push_back({Say("Variants"), {table}});
  if (const absl::StatusOr<JobSetup> first = ReadSpec(job.spec().variants(0).spec()); first.ok()) {
    report.facts.push_back(
        {Say("Played"), Say("{conditions}, in the first variant",
                            {{"conditions", ConditionsFact(*first, true).value}})});
  }
}

void AddSweepJson(const v1::Job& job, Json& json) {
  Json variants = Json::array();
  for (const v1::Variant& variant : job.spec().variants()) {
    const int place = static_cast<int>(variants.size());
    const v1::Verdict verdict =
        place < job.sweep().verdicts_size() ? job.sweep().verdicts(place) : v1::VERDICT_UNSPECIFIED;
    Json flags = Json::object();
    for (const v1::Setting& flag : variant.flags()) flags[flag.name()] = flag.value();
    variants.push_back(
        {{"flags", flags},
         {"verdict", OrNull(std::string_view(EnumWord(v1::Verdict_Name(verdict), "VERDICT_")))},
         {"jobs", Json::array()}});
  }
  for (const v1::Job& step : job.jobs())
    variants[VariantOfStep(step.step())]["jobs"].push_back(step.id());
  json["variants"] = std::move(variants);
}

Extent SweepExtent(const v1::Job& job) {
  const auto finished = std::ranges::count(job.jobs(), v1::JOB_STATE_FINISHED, &v1::Job::state);
  const Wording jobs = finished == job.jobs_size()
                           ? Amount(finished, "job")
                           : Say("{done} of {all}", {{"done", Thousands(finished)},
                                                     {"all", Amount(job.jobs_size(), "job")}});
  uint64_t left = 0;
  for (const v1::Job& variant : job.jobs()) {
    if (const JobKind* kind = KindOf(variant.spec()); kind != nullptr && kind->has_games)
      left += kind->extent(variant).left;
  }
  return {.text = List({jobs, job.games() == 0 ? "" : Amount(job.games(), "game")}),
          .done = job.games(),
          .left = left,
          .is_open_ended = true};
}

}  // namespace

JobKind SweepKind() {
  return {.name = "sweep",
          .as_written =
              [](const v1::JobSpec& spec) {
                return spec.variants().empty() ? spec : AsWritten(spec.variants(0).spec());
              },
          .is_workflow = true,
          .make = MakeSweep,
          .extent = SweepExtent,
          .add_json = AddSweepJson,
          .add_results = AddSweepResults};
}

}  // namespace leitai
