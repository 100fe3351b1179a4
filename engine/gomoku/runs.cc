#include "engine/gomoku/runs.h"

#include "engine/gomoku/weight_engine.h"

namespace leitai::gomoku {
namespace {

struct RunEntry {
  std::string_view name;
  int length;
  int open_ends;
  int weight;
};

constexpr std::array<RunEntry, 6> kRunEntries = {{{"two", 2, 1, 50},
                                                  {"open_two", 2, 2, 100},
                                                  {"three", 3, 1, 500},
                                                  {"open_three", 3, 2, 1000},
                                                  {"four", 4, 1, 5000},
                                                  {"open_four", 4, 2, 10000}}};

class RunsEngine final : public WeightEngine {
 public:
  explicit RunsEngine(const Settings& settings)
      : WeightEngine(settings), table_(settings), five_(settings.Get("five")) {}

 private:
  void Weigh(const Board& board, WeightMap& weights) const override {
    board.ForEachEmpty([&](Move point) {
      for (const Direction direction : kDirections) {
        const int place = Board::PlaceOf(point, direction);
        for (const Side side : kSides) {
          const Line line = board.LineThrough(point, direction, side).With(place);
          const Run run = Run::Through(line, place);
          weights[Code(point)] += run.length() >= 5 ? five_ : table_.Of(run, line);
        }
      }
    });
  }

  int Urgency(const Position& position, Move point, bool is_defence) const override {
    if (MakesFive(position.board(), point, position.turn(), position.rule())) return 2;
    return is_defence ? 1 : 0;
  }

  RunWeights table_;
  int five_;
};

}  // namespace

std::vector<SettingSpec> RunWeights::Specs() {
  std::vector<SettingSpec> specs;
  specs.reserve(kRunEntries.size());
  for (const RunEntry& entry : kRunEntries) {
    specs.push_back(
        SettingSpec::Weight("runs", std::string(entry.name), entry.weight, 0, kMaxWeight,
                            fmt::format("a run of {} with {} open", entry.length,
                                        entry.open_ends == 1 ? "one end" : "both ends")));
  }
  return specs;
}

std::string_view RunWeights::NameOf(const Run& run, const Line& line) {
  for (const RunEntry& entry : kRunEntries) {
    if (entry.length == run.length() && entry.open_ends == run.OpenEnds(line)) return entry.name;
  }
  return {};
}

RunWeights::RunWeights(const Settings& settings) {
  for (const RunEntry& entry : kRunEntries) {
    table_[entry.length][entry.open_ends] = settings.Get(entry.name);
  }
}

EngineType RunsType() {
  std::vector<SettingSpec> settings = RunWeights::Specs();
  settings.push_back(SettingSpec::Number("five", 100000, 0, kMaxWeight, "a run of 5 or more"));
  settings.push_back(WeightEngine::TiesSetting());
  return {.name = "runs",
          .summary = "no search: sums the runs that a stone of either colour would join",
          .settings = std::move(settings),
          .create = [](const Settings& given) { return std::make_unique<RunsEngine>(given); }};
}

}  // namespace leitai::gomoku
