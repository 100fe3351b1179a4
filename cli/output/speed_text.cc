#include <map>

#include "base/text.h"
#include "cli/output/job_text.h"
#include "engine/formats/csv.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

std::vector<std::string> SpeedCells(const v1::DepthSpeed& row, bool compares) {
  std::vector<std::string> cells = {row.engine(), std::to_string(row.depth())};
  if (row.cut_off()) {
    cells.insert(cells.end(), {"-", "cut off", "-", "-"});
  } else {
    cells.insert(cells.end(), {row.has_nodes() ? ShortNumber(row.nodes()) : "not reported",
                               DurationText(FromSeconds(row.seconds())),
                               row.has_nps() ? ShortNumber(row.nps()) : "not reported",
                               row.has_branching() ? fmt::format("{:.1f}", row.branching()) : "-"});
  }
  if (compares)
    cells.push_back(row.has_ratio() ? fmt::format("{:.3f} ±{:.3f}", row.ratio(), row.ratio_error())
                                    : "-");
  return cells;
}

}  // namespace

std::string ComparisonText(const v1::JobSpec& spec, const v1::EngineSpeed& row) {
  const std::string& base = spec.engines(0).name();
  if (!row.has_ratio())
    return fmt::format("{} cannot be compared with {}: too little was measured.", row.engine(),
                       base);
  return fmt::format(
      "{} takes {:.3f} ±{:.3f} times as long as {} to depth {}. {}", row.engine(), row.ratio(),
      row.ratio_error(), base, row.depth(),
      !row.has_nodes_changed() ? "Node counts are missing or unsteady, so the searches may differ."
      : row.nodes_changed()    ? "Node counts differ: it is another search."
                               : "Node counts are the same: only the speed can differ.");
}

void AddSpeed(const v1::JobSpec& spec, const v1::SpeedReport& report, Document& document) {
  const bool compares = spec.engines_size() > 1;
  std::map<std::string, uint64_t> samples;
  for (const v1::EngineSpeed& row : report.engines()) samples[row.cpu()] = row.samples();
  for (const auto& [cpu, count] : samples) {
    document.Add(fmt::format("{}: {}, and means for one position", cpu, Count(count, "sample")));
    std::vector<std::string> headings = {"Engine", ">Depth",   ">Nodes",
                                         ">Time",  ">Nodes/s", ">Branching"};
    if (compares) headings.emplace_back(">Time ratio");
    Table table(headings);
    for (const v1::DepthSpeed& row : report.depths()) {
      if (row.cpu() == cpu) table.AddRow(SpeedCells(row, compares));
    }
    document.Add(table);
    std::vector<std::string> findings;
    for (const v1::EngineSpeed& row : report.engines()) {
      if (row.cpu() != cpu) continue;
      if (spec.speed().has_budget()) {
        findings.push_back(fmt::format("{} reaches {} in {}.", row.engine(),
                                       row.has_budget_depth()
                                           ? fmt::format("depth {}", row.budget_depth())
                                           : "none of these depths",
                                       DurationText(FromWire(spec.speed().budget()))));
      }
      if (row.engine() != spec.engines(0).name()) findings.push_back(ComparisonText(spec, row));
    }
    document.Add(Join(findings, "\n"));
  }
  document.Add(
      "A built-in engine's node is a position that its search visits. A program counts its own "
      "way,\n"
      "so between different engines compare times, and not nodes per second.");
}

std::string SpeedCsv(const v1::SpeedReport& report) {
  const auto number = [](bool known, double value) {
    return known ? fmt::format("{}", value) : "";
  };
  std::string text =
      "engine,cpu,depth,samples,cut_off,nodes,seconds,nps,branching,ratio,ratio_error\n";
  for (const v1::DepthSpeed& row : report.depths()) {
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{}\n", CsvField(row.engine()), CsvField(row.cpu()),
        row.depth(), row.samples(), row.cut_off(), number(row.has_nodes(), row.nodes()),
        number(row.has_seconds(), row.seconds()), number(row.has_nps(), row.nps()),
        number(row.has_branching(), row.branching()), number(row.has_ratio(), row.ratio()),
        number(row.has_ratio_error(), row.ratio_error()));
  }
  return text;
}

}  // namespace leitai
