#include "job/kinds/speed/tally.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/time.h"
#include "job/stats/student.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// The geometric mean of paired ratios, with Student's interval.
struct RatioInterval {
  explicit RatioInterval(const store::v1::DepthTally& cell) {
    const auto count = static_cast<double>(cell.ratios());
    const double mean = cell.log_sum() / count;
    const double variance = std::max(0.0, cell.log_squares() - count * mean * mean) / (count - 1);
    const double reach = StudentT95(count - 1) * std::sqrt(variance / count);
    ratio = std::exp(mean);
    low = std::exp(mean - reach);
    high = std::exp(mean + reach);
  }

  double error() const { return (high - low) / 2; }

  double ratio;
  double low;
  double high;
};

void AddMeasurement(const v1::Measurement& own, const v1::Measurement* base,
                    store::v1::DepthTally& cell) {
  if (own.cut_off()) return cell.set_cut_off(true);
  cell.set_samples(cell.samples() + 1);
  cell.set_seconds(cell.seconds() + Seconds(Duration(own.nanos())));
  cell.set_samples_with_nodes(cell.samples_with_nodes() + (own.has_nodes() ? 1 : 0));
  cell.set_nodes(cell.nodes() + own.nodes());
  cell.set_nodes_vary(cell.nodes_vary() || own.nodes_vary());
  if (base == nullptr || base->cut_off()) return;
  const double log_ratio = std::log(static_cast<double>(own.nanos()) / base->nanos());
  cell.set_ratios(cell.ratios() + 1);
  cell.set_log_sum(cell.log_sum() + log_ratio);
  cell.set_log_squares(cell.log_squares() + log_ratio * log_ratio);
  cell.set_nodes_differ(cell.nodes_differ() || own.nodes() != base->nodes());
}

std::optional<double> MeanNodes(const store::v1::DepthTally& cell) {
  if (cell.samples_with_nodes() < cell.samples()) return std::nullopt;
  return cell.nodes() / cell.samples();
}

}  // namespace

void SpeedTally::Count(const v1::UnitResult& result) {
  totals_.set_seconds(totals_.seconds() + Seconds(Duration(result.nanos())));
  Cpu& cpu = (*totals_.mutable_cpus())[result.sample().cpu()];
  cpu.set_samples(cpu.samples() + 1);
  while (cpu.cells_size() < spec_.engines_size() * depths()) cpu.add_cells();
  std::map<uint32_t, const v1::Measurement*> bases;
  for (const v1::Measurement& measurement : result.sample().measurements()) {
    if (measurement.engine() == 0) bases[measurement.depth()] = &measurement;
  }
  const auto& listed = spec_.speed().depths();
  for (const v1::Measurement& measurement : result.sample().measurements()) {
    const auto depth = std::ranges::find(listed, measurement.depth()) - listed.begin();
    AddMeasurement(measurement, bases[measurement.depth()],
                   *cpu.mutable_cells(measurement.engine() * depths() + depth));
  }
}

bool SpeedTally::Restore(const std::string& bytes) {
  store::v1::SpeedTally saved;
  if (!saved.ParseFromString(bytes)) return false;
  for (const auto& [name, cpu] : saved.cpus()) {
    if (cpu.cells_size() != spec_.engines_size() * depths()) return false;
  }
  totals_ = std::move(saved);
  return true;
}

int SpeedTally::FinishedDepths(const Cpu& cpu, int engine) const {
  int finished = 0;
  while (finished < depths() && Cell(cpu, engine, finished).samples() == cpu.samples()) ++finished;
  return finished;
}

int SpeedTally::DepthsWorthTrying(int engine) const {
  int most = totals_.cpus().empty() ? depths() : 0;
  for (const auto& [name, cpu] : totals_.cpus()) most = std::max(most, FinishedDepths(cpu, engine));
  return most;
}

v1::DepthSpeed SpeedTally::ReportDepth(const Cpu& cpu, int engine, int depth) const {
  const store::v1::DepthTally& cell = Cell(cpu, engine, depth);
  const auto& listed = spec_.speed().depths();
  v1::DepthSpeed row;
  row.set_depth(listed[depth]);
  row.set_samples(cell.samples());
  // A mean over only the samples that finished would be too quick.
  row.set_cut_off(depth >= FinishedDepths(cpu, engine));
  if (row.cut_off()) return row;
  row.set_seconds(cell.seconds() / cell.samples());
  if (const std::optional<double> nodes = MeanNodes(cell)) {
    row.set_nodes(*nodes);
    row.set_nps(cell.nodes() / cell.seconds());
    if (const auto before = depth > 0 ? MeanNodes(Cell(cpu, engine, depth - 1)) : std::nullopt;
        before > 0) {
      row.set_branching(std::pow(*nodes / *before, 1.0 / (listed[depth] - listed[depth - 1])));
    }
  }
  if (spec_.engines_size() > 1 && depth < FinishedDepths(cpu, 0) && cell.ratios() > 1) {
    row.set_ratio(RatioInterval(cell).ratio);
    row.set_ratio_error(RatioInterval(cell).error());
  }
  return row;
}

std::optional<bool> SpeedTally::NodesChanged(const Cpu& cpu, int engine, int depths) const {
  bool changed = false;
  for (int depth = 0; depth < depths; ++depth) {
    for (const int either : {0, engine}) {
      if (!MeanNodes(Cell(cpu, either, depth)) || Cell(cpu, either, depth).nodes_vary())
        return std::nullopt;
    }
    changed = changed || Cell(cpu, engine, depth).nodes_differ();
  }
  return changed;
}

v1::EngineSpeed SpeedTally::ReportEngine(const Cpu& cpu, int engine) const {
  const v1::Speed& speed = spec_.speed();
  v1::EngineSpeed row;
  row.set_samples(cpu.samples());
  const int finished = FinishedDepths(cpu, engine);
  for (int depth = 0; depth < finished && speed.has_budget(); ++depth) {
    if (Cell(cpu, engine, depth).seconds() / cpu.samples() > Seconds(FromWire(speed.budget())))
      break;
    row.set_budget_depth(speed.depths(depth));
  }
  if (engine == 0) return row;
  if (speed.has_max_slowdown()) row.set_verdict(v1::VERDICT_INCONCLUSIVE);
  const int shared = std::min(finished, FinishedDepths(cpu, 0));
  if (shared == 0 || cpu.samples() < 2) return row;
  const RatioInterval interval(Cell(cpu, engine, shared - 1));
  row.set_depth(speed.depths(shared - 1));
  row.set_ratio(interval.ratio);
  row.set_ratio_error(interval.error());
  if (const std::optional<bool> changed = NodesChanged(cpu, engine, shared))
    row.set_nodes_changed(*changed);
  if (!speed.has_max_slowdown() || cpu.samples() < kMinSamples) return row;
  // An engine that was cut off where the first was not has not shown that it keeps up.
  if (interval.high <= 1 + speed.max_slowdown() && shared == FinishedDepths(cpu, 0))
    row.set_verdict(v1::VERDICT_PASSED);
  if (interval.low > 1 + speed.max_slowdown()) row.set_verdict(v1::VERDICT_FAILED);
  return row;
}

v1::SpeedReport SpeedTally::Report() const {
  v1::SpeedReport report;
  for (const auto& [model, cpu] :
       std::map<std::string, Cpu>(totals_.cpus().begin(), totals_.cpus().end())) {
    for (int engine = 0; engine < spec_.engines_size(); ++engine) {
      const auto label = [&, &name = model](auto& row) {
        row.set_engine(spec_.engines(engine).name());
        row.set_cpu(name);
      };
      for (int depth = 0; depth < std::min(FinishedDepths(cpu, engine) + 1, depths()); ++depth) {
        label(*report.add_depths() = ReportDepth(cpu, engine, depth));
      }
      label(*report.add_engines() = ReportEngine(cpu, engine));
    }
  }
  return report;
}

}  // namespace leitai
