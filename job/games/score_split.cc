#include "job/games/score_split.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "engine/formats/notations.h"
#include "job/games/game_tally.h"
#include "job/games/results_json.h"
#include "job/games/standing_report.h"
#include "job/report/figures.h"
#include "job/spec/setup.h"
#include "job/stats/split.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr size_t kMaxShownRows = 40;

// Rows are in the order of their keys.
using RowKey = std::pair<int64_t, std::string>;

struct SplitGame {
  const GameType& type;
  const v1::StoredUnit& unit;
  const v1::GameRecord& record;
  // That of the engine whose score it is.
  Side side;
};

RowKey ByOpening(const SplitGame& game) {
  Opening opening{.fen = game.record.fen()};
  std::string_view moves = game.record.moves();
  for (uint32_t ply = 0; ply < game.record.opening_plies(); ++ply)
    AppendWord(opening.moves, TakeWord(moves));
  return {0, OpeningLine(game.type, opening)};
}

// In bands that double in width.
RowKey ByLength(const SplitGame& game) {
  constexpr uint64_t kFirstBand = 20;
  const uint64_t plies = std::max<uint64_t>(Words(game.record.moves()).size(), 1);
  const uint64_t most = kFirstBand * std::bit_ceil((plies + kFirstBand - 1) / kFirstBand);
  return {most, fmt::format("{}-{}", most == kFirstBand ? 1 : most / 2 + 1, most)};
}

struct SplitWay {
  std::string name;
  Wording heading;
  RowKey (*row_of)(const SplitGame&);
};

const std::vector<SplitWay>& SplitWays() {
  static const std::vector<SplitWay> kWays = {
      {"opening", Say("Opening"), ByOpening},
      {"side", Say("Side"),
       [](const SplitGame& game) { return RowKey(game.side, game.type.side_names[game.side]); }},
      {"worker", Say("Worker"),
       [](const SplitGame& game) { return RowKey(0, game.unit.worker()); }},
      {"length", Say("Plies"), ByLength}};
  return kWays;
}

struct SplitRow {
  std::string name;
  v1::Score score;
  RowSums sums;
  RowFinding finding;
};

absl::Status AddRows(const v1::Job& job, JobReader& jobs, const SplitWay& way,
                     const std::string& engine, std::map<RowKey, SplitRow>& rows) {
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  const auto& engines = job.spec().engines();
  const uint32_t index = std::ranges::find(engines, engine, &v1::Engine::name) - engines.begin();
  return jobs.Export(UnitsOf(job), [&](const v1::StoredUnit& unit) {
    if (unit.repeat() || unit.number() >= job.units()) return absl::OkStatus();
    std::map<RowKey, v1::Score> samples;
    for (const v1::GameRecord& record : unit.result().games()) {
      if (record.first() != index && record.second() != index) continue;
      const Side side = record.first() == index ? kFirst : kSecond;
      const RowKey key = way.row_of({setup.game->type(), unit, record, side});
      for (v1::Score* score : {&samples[key], &rows[key].score})
        AddToScore(HalfPoints(FromWire(record.result()), side), *score);
    }
    for (const auto& [key, sample] : samples)
      rows[key].sums.Add(static_cast<int>(GamesOf(sample)), PointsOf(sample));
    return absl::OkStatus();
  });
}

// With too many to show, those that stand out come first, and then those that come nearest to it.
void KeepMostTelling(std::vector<SplitRow>& rows) {
  if (rows.size() <= kMaxShownRows) return;
  RowSums all;
  for (const SplitRow& row : rows) all.Add(static_cast<int>(row.sums.games), row.sums.points);
  std::ranges::stable_sort(rows, std::greater(), [&](const SplitRow& row) {
    return std::pair(row.finding.stands_out,
                     std::abs(row.sums.points - row.sums.games * all.points / all.games) /
                         std::sqrt(row.sums.games));
  });
  rows.resize(kMaxShownRows);
}

Section SplitSection(const SplitWay& way, const Wording& whose, std::vector<SplitRow> rows) {
  const size_t all = rows.size();
  const auto outliers =
      std::ranges::count_if(rows, [](const SplitRow& row) { return row.finding.stands_out; });
  KeepMostTelling(rows);
  Table table{{{way.heading},
               Numbers(Say("Games")),
               Numbers(Say("W-D-L")),
               Numbers(Say("Score")),
               Numbers("95%"),
               {Say("Finding")}}};
  for (const SplitRow& row : rows) {
    table.rows.push_back(
        {way.name == "side" ? Word(row.name) : row.name, Thousands(GamesOf(row.score)),
         WinsDrawsLosses(row.score), ShareText(row.score),
         Say("{from} to {to}",
             {{"from", Percent(row.finding.least_score)}, {"to", Percent(row.finding.most_score)}}),
         row.finding.stands_out ? Say("stands out") : ""});
  }
  Section section{
      Say("The score, split"),
      {outliers == 0
           ? Say("The score of {a}: no row differs from the rest by more than chance.",
                 {{"a", whose}})
           : Say("The score of {a}: the marked rows differ from the rest by more than chance.",
                 {{"a", whose}}),
       table, Say("The intervals hold for all {rows} at once.", {{"rows", Amount(all, "row")}})}};
  if (all > rows.size())
    section.blocks.emplace_back(
        Say("Those furthest from the whole score are shown, and --json lists them all."));
  return section;
}

}  // namespace

std::vector<std::string> SplitNames() {
  std::vector<std::string> names;
  for (const SplitWay& way : SplitWays()) names.push_back(way.name);
  return names;
}

absl::StatusOr<ScoreSplit> SplitScore(const v1::Job& job, JobReader& jobs, const std::string& by,
                                      std::string engine) {
  const SplitWay& way = *std::ranges::find(SplitWays(), by, &SplitWay::name);
  std::vector<v1::Job> holders = JobsWithUnits(job);
  std::erase_if(holders, [](const v1::Job& holder) { return holder.games() == 0; });
  if (holders.empty()) return BadInput("job {} has no games to split", job.id());
  std::vector<std::string> names;
  for (const v1::Job& holder : holders) {
    for (const v1::Engine& one : holder.spec().engines()) {
      if (std::ranges::count(names, one.name()) == 0) names.push_back(one.name());
    }
  }
  if (engine.empty()) engine = names.front();
  if (std::ranges::count(names, engine) == 0)
    return BadInput("--engine: job {} has no engine {}; {}", job.id(), Quoted(engine),
                    Suggestion(engine, names));

  std::map<RowKey, SplitRow> keyed;
  for (const v1::Job& holder : holders) RETURN_IF_ERROR(AddRows(holder, jobs, way, engine, keyed));
  std::vector<SplitRow> rows;
  std::vector<RowSums> sums;
  for (auto& [key, row] : keyed) {
    sums.push_back(row.sums);
    rows.emplace_back(std::move(row)).name = key.second;
  }
  const std::vector<RowFinding> findings = WeighRows(sums);
  ScoreSplit split{.json = {{"by", by}, {"engine", engine}, {"rows", Json::array()}}};
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].finding = findings[i];
    Json json = {{"name", rows[i].name}};
    AddScoreJson(rows[i].score, json);
    json.update({{"score_min", findings[i].least_score},
                 {"score_max", findings[i].most_score},
                 {"stands_out", findings[i].stands_out}});
    split.json["rows"].push_back(std::move(json));
  }
  split.section =
      SplitSection(way, names.size() == 1 ? Say("the first mover") : engine, std::move(rows));
  return split;
}

}  // namespace leitai
