#include "job/kinds/speed/report.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "engine/formats/csv.h"
#include "job/games/setup_report.h"
#include "job/kinds/kind.h"
#include "job/options/flag.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

bool HasSeveralCpus(const v1::SpeedReport& results) {
  return results.engines(0).cpu() != results.engines().rbegin()->cpu();
}

// Figures from different processors are never mixed.
Wording RowName(const v1::Job& job, const v1::EngineSpeed& row) {
  return HasSeveralCpus(job.speed()) ? fmt::format("{} ({})", row.engine(), row.cpu())
                                     : row.engine();
}

std::string RatioText(const auto& row) {
  return row.has_ratio() ? fmt::format("{:.3f} ±{:.3f}", row.ratio(), row.ratio_error()) : "";
}

Wording BudgetWording(const v1::Job& job, const v1::EngineSpeed& row) {
  const std::vector<std::pair<std::string, Wording>> values = {
      {"a", RowName(job, row)},
      {"n", std::to_string(row.budget_depth())},
      {"time", DurationText(FromWire(job.spec().speed().budget()))}};
  return row.has_budget_depth() ? Say("{a} reaches depth {n} in {time}", values)
                                : Say("{a} reaches none of these depths in {time}", values);
}

Wording ComparisonWording(const v1::Job& job, const v1::EngineSpeed& row) {
  const std::vector<std::pair<std::string, Wording>> values = {{"a", RowName(job, row)},
                                                               {"b", job.spec().engines(0).name()},
                                                               {"ratio", RatioText(row)},
                                                               {"n", std::to_string(row.depth())}};
  if (!row.has_ratio()) return Say("too little was measured to compare {a} with {b}", values);
  return List(
      {Say("{a} takes {ratio} times as long as {b} to depth {n}", values),
       !row.has_nodes_changed()
           ? Say("node counts are missing or unsteady, so the searches may differ")
       : row.nodes_changed() ? Say("node counts differ, so it is another search")
                             : Say("node counts are the same, so only the speed can differ")},
      "; ");
}

// How one engine stands to the first: against the limit if the job has a verdict.
Wording FindingWording(const v1::Job& job, const v1::EngineSpeed& row) {
  const std::vector<std::pair<std::string, Wording>> values = {
      {"a",
       HasSeveralCpus(job.speed()) ? RowName(job, row) : NameWithCommit(job.spec(), row.engine())},
      {"b", NameWithCommit(job.spec(), job.spec().engines(0).name())},
      {"limit", ExactPercent(job.spec().speed().max_slowdown())}};
  if (job.verdict() == v1::VERDICT_PASSED)
    return Say("{a} is at most {limit} slower than {b}", values);
  if (job.verdict() == v1::VERDICT_FAILED)
    return Say("{a} is more than {limit} slower than {b}", values);
  if (job.verdict() == v1::VERDICT_INCONCLUSIVE)
    return Say("{a} may or may not be more than {limit} slower than {b}", values);
  if (!row.has_ratio()) return Say("too little was measured to compare {a} with {b}", values);
  if (std::abs(row.ratio() - 1) <= row.ratio_error())
    return Say("{a} and {b} cannot be told apart", values);
  return row.ratio() > 1 ? Say("{a} is slower than {b}", values)
                         : Say("{a} is faster than {b}", values);
}

Chart ByDepth(const v1::Job& job, Wording title, Chart::Axis y,
              double (v1::DepthSpeed::*figure)() const) {
  Chart chart{.title = title,
              .x = {.title = Say("Depth"), .format = "count"},
              .y = std::move(y),
              .is_joined = true,
              .height = 300};
  chart.y.title = std::move(title);
  for (const v1::EngineSpeed& engine : job.speed().engines()) {
    Chart::Series& series = chart.series.emplace_back(Chart::Series{RowName(job, engine)});
    for (const v1::DepthSpeed& row : job.speed().depths()) {
      if (row.engine() == engine.engine() && row.cpu() == engine.cpu() && (row.*figure)() > 0)
        series.points.push_back({static_cast<double>(row.depth()), (row.*figure)()});
    }
  }
  return chart;
}

Section Measurements(const v1::Job& job) {
  Table table{{{Say("Engine")},
               {Say("Processor")},
               Numbers(Say("Depth")),
               Numbers(Say("Nodes")),
               Numbers(Say("Time")),
               Numbers(Say("Nodes/s")),
               Numbers(Say("Branching")),
               Numbers(Say("Time ratio"))}};
  for (const v1::DepthSpeed& row : job.speed().depths()) {
    const bool is_base = row.engine() == job.spec().engines(0).name();
    table.rows.push_back({Styled("name", row.engine()),
                          HasSeveralCpus(job.speed()) ? row.cpu() : "", std::to_string(row.depth()),
                          row.has_nodes() ? ShortNumber(row.nodes()) : "",
                          row.cut_off() ? Say("cut off") : DurationText(FromSeconds(row.seconds())),
                          row.has_nps() ? ShortNumber(row.nps()) : "",
                          row.has_branching() ? fmt::format("{:.1f}", row.branching()) : "",
                          is_base ? "" : RatioText(row)});
  }
  Section section{
      Say("Means for one position"),
      {table},
      {ByDepth(job, Say("Time"), {.format = "time", .is_logarithmic = true},
               &v1::DepthSpeed::seconds),
       ByDepth(job, Say("Nodes/s"), {.format = "short", .reach = {0}}, &v1::DepthSpeed::nps)}};
  if (job.spec().engines_size() > 1 &&
      std::ranges::any_of(job.spec().engines(), &v1::Engine::has_program)) {
    section.blocks.emplace_back(
        Say("Each program counts nodes in its own way, so between different engines compare times, "
            "and not nodes a second."));
  }
  return section;
}

}  // namespace

void AddSpeedJson(const v1::Job& job, Json& json) {
  json["samples"] = job.units();
  if (!job.has_speed()) return;
  json["depths"] = MessagesJson(job.speed().depths());
  json["summaries"] = MessagesJson(job.speed().engines());
}

void AddSpeedResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  const v1::JobSpec& spec = job.spec();
  const bool compares = spec.engines_size() > 1;
  std::vector<Wording> findings;
  std::vector<Wording> samples;
  for (const v1::EngineSpeed& row : job.speed().engines()) {
    if (spec.speed().has_budget() && compares)
      report.facts.push_back({Say("Budget"), BudgetWording(job, row)});
    if (spec.speed().has_budget() && !compares) findings.push_back(BudgetWording(job, row));
    if (row.engine() == spec.engines(0).name()) {
      samples.push_back(Say("{n} on {cpu}", {{"n", Thousands(row.samples())}, {"cpu", row.cpu()}}));
      continue;
    }
    report.facts.push_back({Say("Time"), ComparisonWording(job, row)});
    if (job.verdict() == v1::VERDICT_UNSPECIFIED || job.verdict() == row.verdict())
      findings.push_back(FindingWording(job, row));
  }
  report.answer = findings.empty()
                      ? Say("{a} is timed to each depth", {{"a", spec.engines(0).name()}})
                      : List(findings, "; ");
  if (spec.speed().has_max_slowdown() && job.verdict() == v1::VERDICT_UNSPECIFIED) {
    report.facts.push_back(
        {Say("Limit"),
         Say("{limit} slower", {{"limit", ExactPercent(spec.speed().max_slowdown())}})});
  }
  report.facts.push_back({Say("Samples"), List(samples, "; ")});
  report.sections.push_back(Measurements(job));
}

absl::StatusOr<ResultFile> SpeedCsv(const v1::Job& job, JobReader& /*jobs*/,
                                    const std::optional<std::filesystem::path>& /*path*/) {
  const auto field = [](const Json& value) -> std::string {
    if (value.is_string()) return CsvField(value.get<std::string>());
    if (value.is_number_float()) return fmt::format("{}", value.get<double>());
    return value.is_null() ? "" : value.dump();
  };
  const Json columns = MessageJson(v1::DepthSpeed());
  std::vector<std::string> cells;
  for (const auto& [name, value] : columns.items()) cells.push_back(name);
  ResultFile file{Join(cells, ",") + "\n"};
  for (const Json& row : MessagesJson(job.speed().depths())) {
    std::transform(row.begin(), row.end(), cells.begin(), field);
    file.text += Join(cells, ",") + "\n";
  }
  return file;
}

}  // namespace leitai
