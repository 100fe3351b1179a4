// The reports of self-play and of tuning.
#include "base/text.h"
#include "base/time.h"
#include "cli/output/job_text.h"
#include "cli/output/reproduce.h"

namespace leitai {

void AddSelfPlay(const v1::Job& job, std::string_view first_side, Document& document) {
  const v1::SelfPlayReport& report = job.selfplay();
  Table table({"Engine", ">Positions", ">Nodes/s", ">Depth", ">Time/move"});
  std::vector<std::string> row = {report.engine().name(), std::to_string(report.positions())};
  std::ranges::move(PaceCells(report.engine()), std::back_inserter(row));
  table.AddRow(std::move(row));
  document.Add(table);
  if (report.engine().searches_too_short()) document.Add(kShortSearchesNote);
  document.Add(EndingsText(report.endings(), report.first_mover(), first_side));
  document.Add(
      fmt::format("`leitai job export {0} --samples` writes its samples, and `leitai fit {0}` "
                  "learns from them.",
                  job.id()));
}

void AddTune(const v1::Job& job, Document& document) {
  Table table({"Parameter", ">Range", ">Start", ">Midway", ">Now"});
  for (int i = 0; i < job.tune().parameters_size(); ++i) {
    const v1::TuneParameter& given = job.spec().tune().parameters(i);
    const v1::TunedParameter& tuned = job.tune().parameters(i);
    table.AddRow(
        {tuned.name(), fmt::format("{:g}..{:g}", given.min(), given.max()),
         fmt::format("{:g}", given.start()),
         tuned.path().empty() ? "-" : fmt::format("{:.5g}", tuned.path(tuned.path_size() / 2)),
         fmt::format("{:.5g}", tuned.value())});
  }
  document.Add(table);
  const TuningResult result = ResultOfTuning(job);
  document.Add("The tuned engine:");
  document.AddVerbatim(ShellWord(result.engine));
  document.Add("Tuning does not show that it is stronger. This does, on fresh openings:");
  document.AddVerbatim(result.confirming_command);
}

}  // namespace leitai
