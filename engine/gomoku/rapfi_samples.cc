#include "engine/gomoku/rapfi_samples.h"

#include <algorithm>
#include <string>

#include "engine/gomoku/position.h"

namespace leitai::gomoku {
namespace {

uint32_t BinpackPoint(Move point) { return XOf(point) << 5 | YOf(point); }

// A record holds consecutive moves, so each gap in a game begins another.
class BinpackWriter {
 public:
  void operator()(const Sample& sample, std::string& bytes) {
    if (sample.position.plies() != next_ply_) BeginRecord(sample, bytes);
    next_ply_ = sample.position.plies() + 1;
    std::string count;
    AppendLittleEndian(++moves_ << 14, 4, count);
    bytes.replace(count_place_, count.size(), count);

    constexpr uint32_t kOnlyVariation = 0b011;
    constexpr uint32_t kNoScore = 0b100;
    const Figures& figures = sample.figures;
    AppendLittleEndian(
        BinpackPoint(sample.move) << 6 | kOnlyVariation | (figures.score ? 0 : kNoScore), 2, bytes);
    // Rapfi's mates have the scores that ours have, and begin where our evaluations end.
    const int most = figures.mate ? kMateScore : kMaxEvaluation - 1;
    AppendLittleEndian(std::clamp(figures.score.value_or(0), -most, most), 2, bytes);
  }

 private:
  void BeginRecord(const Sample& sample, std::string& bytes) {
    const Position& position = Position::Of(sample.position);
    AppendLittleEndian(position.board().size() |
                           kRuleNumbers[static_cast<int>(position.rule())] << 5 |
                           HalfPoints(sample.result, position.turn()) << 8 |
                           sample.game_plies << 12 | position.plies() << 22,
                       4, bytes);
    count_place_ = bytes.size();
    moves_ = 0;
    AppendLittleEndian(0, 4, bytes);
    for (const Move stone : position.moves()) AppendLittleEndian(BinpackPoint(stone), 2, bytes);
  }

  int next_ply_ = -1;
  size_t count_place_ = 0;
  uint32_t moves_ = 0;
};

}  // namespace

SampleFormat RapfiSamples() {
  return {.name = "rapfi",
          .extension = ".binpack",
          .check =
              [](const Settings& rules) {
                return IsCaro(static_cast<Rule>(rules.Get("rule")))
                           ? BadInput("Rapfi's samples have no number for Caro; use jsonl or csv")
                           : absl::OkStatus();
              },
          .begin_game = [] { return SampleWriter(BinpackWriter()); }};
}

}  // namespace leitai::gomoku
