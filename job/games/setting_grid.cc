#include "job/games/setting_grid.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "base/time.h"
#include "job/report/figures.h"
#include "job/versions/limit_flags.h"

namespace leitai {
namespace {

// All that makes an engine but its settings and limits.
std::string SourceOf(const v1::Engine& engine) {
  v1::Program program = engine.program();
  // A setting may make it read other files.
  program.clear_found();
  return engine.builtin().name() + program.SerializeAsString();
}

std::vector<std::string> DistinctValues(const SweptKey& key) {
  std::vector<std::string> distinct;
  for (const std::string& value : key.values) {
    if (std::ranges::count(distinct, value) == 0) distinct.push_back(value);
  }
  return distinct;
}

// Each cell has one of five shades, by where its figure lies between the least and the greatest.
Table GridOf(const std::vector<SweptKey>& keys, const Wording& title,
             const std::vector<std::optional<double>>& figures,
             const std::function<std::string(double)>& write) {
  constexpr int kShades = 5;
  const std::vector<std::string> down = DistinctValues(keys[0]);
  const std::vector<std::string> across = DistinctValues(keys[1]);
  const auto label = [](const SweptKey& key, const std::string& value) {
    return key.name + "=" + value;
  };
  Table table{{{title}}};
  for (const std::string& value : across) table.columns.push_back(Numbers(label(keys[1], value)));
  for (const std::string& value : down)
    table.rows.emplace_back(1, label(keys[0], value)).resize(table.columns.size());
  std::vector<double> known;
  for (const std::optional<double>& figure : figures) {
    if (figure) known.push_back(*figure);
  }
  if (known.empty()) return {};
  const auto [least, greatest] = std::ranges::minmax(known);
  for (size_t engine = 0; engine < figures.size(); ++engine) {
    const std::optional<double>& figure = figures[engine];
    if (!figure) continue;
    const int shade =
        greatest > least
            ? static_cast<int>((kShades - 0.5) * (*figure - least) / (greatest - least))
            : 0;
    table.rows[std::ranges::find(down, keys[0].values[engine]) - down.begin()]
              [1 + std::ranges::find(across, keys[1].values[engine]) - across.begin()] =
        Styled(fmt::format("shade shade-{}", shade), write(*figure));
  }
  return table;
}

}  // namespace

std::vector<SweptKey> SweptKeys(const v1::JobSpec& spec) {
  std::map<std::string, std::vector<std::string>> values;
  for (int i = 0; i < spec.engines_size(); ++i) {
    const v1::Engine& engine = spec.engines(i);
    if (SourceOf(engine) != SourceOf(spec.engines(0))) return {};
    std::vector<EnginePair> pairs = LimitPairs(engine.limits());
    for (const v1::Setting& setting : engine.settings())
      pairs.push_back({setting.name(), setting.value()});
    for (const auto& [key, value] : pairs)
      values.try_emplace(key, spec.engines_size()).first->second[i] = value;
  }
  std::vector<SweptKey> keys;
  for (auto& [name, own] : values) {
    if (std::ranges::count(own, own.front()) < std::ssize(own))
      keys.push_back({name, std::move(own)});
  }
  return keys;
}

void AddSettingGrid(const v1::JobSpec& spec, std::span<const v1::Standing> standings,
                    const Wording& rating, Report& report) {
  std::vector<SweptKey> keys = SweptKeys(spec);
  if (keys.size() != 2) return;
  // Two engines in one cell, or few in many, make no grid.
  std::map<std::pair<std::string, std::string>, int> cells;
  for (int i = 0; i < spec.engines_size(); ++i) cells[{keys[0].values[i], keys[1].values[i]}] = i;
  if (std::ssize(cells) < spec.engines_size() ||
      2 * cells.size() <= DistinctValues(keys[0]).size() * DistinctValues(keys[1]).size())
    return;
  if (DistinctValues(keys[0]).size() < DistinctValues(keys[1]).size()) std::swap(keys[0], keys[1]);

  const auto figures = [&](bool (v1::Standing::*is_known)() const,
                           double (v1::Standing::*figure)() const) {
    std::vector<std::optional<double>> all;
    for (const v1::Engine& engine : spec.engines()) {
      const v1::Standing& row = *std::ranges::find(standings, engine.name(), &v1::Standing::name);
      all.push_back((row.*is_known)() ? std::optional((row.*figure)()) : std::nullopt);
    }
    return all;
  };
  Section section{Say("By setting")};
  for (const Table& table :
       {GridOf(keys, rating, figures(&v1::Standing::has_elo, &v1::Standing::elo), SignedNumber),
        std::ranges::all_of(standings, &v1::Standing::has_nps)
            ? GridOf(keys, Say("Nodes/s"), figures(&v1::Standing::has_nps, &v1::Standing::nps),
                     ShortNumber)
            : GridOf(keys, Say("Time/move"),
                     figures(&v1::Standing::has_seconds_per_move, &v1::Standing::seconds_per_move),
                     [](double seconds) { return DurationText(FromSeconds(seconds)); })}) {
    if (!table.rows.empty()) section.blocks.emplace_back(table);
  }
  report.sections.push_back(std::move(section));
}

}  // namespace leitai
