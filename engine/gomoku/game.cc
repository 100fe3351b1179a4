#include "engine/gomoku/game.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/random.h"
#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/notation.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/gomoku/classic.h"
#include "engine/gomoku/forced_wins.h"
#include "engine/gomoku/kills.h"
#include "engine/gomoku/modern.h"
#include "engine/gomoku/notation.h"
#include "engine/gomoku/openings.h"
#include "engine/gomoku/patterns.h"
#include "engine/gomoku/rapfi_samples.h"
#include "engine/gomoku/rule_traps.h"
#include "engine/gomoku/runs.h"

namespace leitai::gomoku {
namespace {

class GomokuGame final : public Game {
 public:
  GomokuGame(const GameType& type, const Settings& settings)
      : Game(type, settings),
        size_(settings.Get("size")),
        rule_(static_cast<Rule>(settings.Get("rule"))) {}

  std::string Title() const override {
    return fmt::format("Gomoku, {0}, {1}x{1}", rules().Texts().at("rule"), size_);
  }

  absl::StatusOr<std::unique_ptr<leitai::Position>> Start(std::string_view fen) const override {
    if (!fen.empty()) return BadInput("Gomoku has no FEN; give the moves instead");
    return std::make_unique<Position>(size_, rule_);
  }

  absl::StatusOr<std::optional<Opening>> ParseOpening(std::string_view line) const override {
    ASSIGN_OR_RETURN(Opening opening, ParseOpeningLine(line, size_));
    if (opening.moves.empty()) return std::nullopt;
    return opening;
  }

  Opening Transform(const Opening& opening, int symmetry) const override {
    return Turned(opening, size_, symmetry);
  }

  std::unique_ptr<leitai::Position> ProposeOpening(Random& random, int plies) const override {
    auto position = std::make_unique<Position>(size_, rule_);
    PlayRandomOpening(*position, random, plies);
    return position;
  }

  bool IsBalanced(const leitai::Position& position) const override {
    return IsLevel(Position::Of(position).board());
  }

  std::vector<RuleTrap> RuleTraps() const override { return TrapsOf(rule_, size_); }

  std::string_view ForcedWins() const override {
    return size_ == 15 || size_ == 20 ? kForcedWins : "";
  }

 private:
  int size_;
  Rule rule_;
};

bool IsPoint(std::string_view text) { return TakePoint(text) && text.empty(); }

bool RecognizesGomoku(const RecordClues& clues) {
  if (!clues.moves.empty()) return std::ranges::all_of(clues.moves, IsPoint);
  // All that marks c-gomoku-cli's games, which have no moves.
  const auto black = std::ranges::find(clues.tags, "black");
  return black != clues.tags.end() && black + 1 != clues.tags.end() && black[1] == "white";
}

RecordConventions GomokuRecords() {
  return {.is_move = IsPoint,
          .pgn_names = {{"renju", {{"rule", "renju"}}}, {"caro", {{"rule", "caro"}}}},
          .recognizes = RecognizesGomoku,
          // We always name the size. Others go by the stones: Black starts, and "1-0" is still
          // White's win.
          .white_is_second = [](const SettingTexts& rules) { return !rules.contains("size"); },
          .spaces_in_books = false};
}

}  // namespace

const GameType& Type() {
  static const GameType kType = {
      .name = "gomoku",
      .side_names = {"Black", "White"},
      .rules_version = 2,
      .default_opening_plies = 5,
      .usual_plies = 50,
      .symmetries = 8,
      .rules = {SettingSpec::Choice("rule", {kRuleNames.begin(), kRuleNames.end()}, "what wins"),
                SettingSpec::Number("size", 15, kMinSize, kMaxSize, "the board's width")},
      .engines = {WithKills(PatternsType()), WithKills(RunsType()), WithKills(ClassicType()),
                  ModernType(), NeuralType(), WithKills(RandomEngineType())},
      .strongest_engine = "neural",
      .records = GomokuRecords(),
      .sample_formats = {RapfiSamples()},
      .create = [](const GameType& type, const Settings& rules) -> std::unique_ptr<Game> {
        return std::make_unique<GomokuGame>(type, rules);
      }};
  return kType;
}

}  // namespace leitai::gomoku
