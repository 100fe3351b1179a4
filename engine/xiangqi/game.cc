#include "engine/xiangqi/game.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/random.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/game/engine.h"
#include "engine/game/notation.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/game/types.h"
#include "engine/xiangqi/chinese.h"
#include "engine/xiangqi/classic.h"
#include "engine/xiangqi/fairy_samples.h"
#include "engine/xiangqi/forced_wins.h"
#include "engine/xiangqi/modern.h"
#include "engine/xiangqi/move_reader.h"
#include "engine/xiangqi/notation.h"
#include "engine/xiangqi/openings.h"
#include "engine/xiangqi/position.h"
#include "engine/xiangqi/wxf.h"

namespace leitai::xiangqi {
namespace {

class XiangqiGame final : public Game {
 public:
  XiangqiGame(const GameType& type, const Settings& settings)
      : Game(type, settings),
        rules_{.repetition = {.occurrences = settings.Get("repetitions"),
                              .chase = settings.On("chase")},
               .no_capture_plies = settings.Get("no_capture_plies")} {}

  std::string Title() const override {
    std::string title = "Xiangqi";
    const SettingTexts defaults = Settings(type().rules).Texts();
    for (const auto& [name, value] : rules().Texts()) {
      if (value != defaults.at(name)) title += fmt::format(", {}={}", name, value);
    }
    return title;
  }

  absl::StatusOr<std::unique_ptr<leitai::Position>> Start(std::string_view fen) const override {
    if (fen.empty()) return std::make_unique<Position>(StartSetup(), rules_);
    ASSIGN_OR_RETURN(const Setup setup, ParseFen(fen));
    return std::make_unique<Position>(setup, rules_);
  }

  absl::StatusOr<std::optional<Opening>> ParseOpening(std::string_view line) const override {
    return ParseOpeningLine(line);
  }

  Opening Transform(const Opening& opening, int symmetry) const override {
    return symmetry == 0 ? opening : Mirror(opening);
  }

  std::unique_ptr<leitai::Position> ProposeOpening(Random& random, int plies) const override {
    auto position = std::make_unique<Position>(StartSetup(), rules_);
    PlayRandomOpening(*position, random, plies);
    return position;
  }

  bool IsBalanced(const leitai::Position& position) const override {
    return IsLevel(Position::Of(position).board());
  }

  std::string_view ForcedWins() const override {
    return rules_.no_capture_plies >= Rules().no_capture_plies ? kForcedWins : "";
  }

 private:
  Rules rules_;
};

template <std::string (*Write)(const Board&, Move)>
std::string WriteFromBoard(const leitai::Position& position, Move move) {
  return Write(Position::Of(position).board(), move);
}

RecordConventions XiangqiRecords() {
  Setup second_to_move = StartSetup();
  second_to_move.board.PassTurn();
  return {.notations = {{"iccs", "ICCS", true,
                         [](const leitai::Position&, Move move) {
                           return Upper(IccsText(move).insert(2, "-"));
                         }},
                        {"ucci", "ICCS", true,
                         [](const leitai::Position&, Move move) { return IccsText(move); }},
                        {"wxf", "WXF", false, WriteFromBoard<WxfText>},
                        {"chinese", "Chinese", false, WriteFromBoard<ChineseText>}},
          .is_move = MoveReader::Recognizes,
          .make_reader = [](int first_rank) -> NotationReader {
            return [reader = MoveReader(first_rank)](const leitai::Position& position,
                                                     std::string_view text) mutable {
              return reader.Read(Position::Of(position), text);
            };
          },
          .pgn_game_tag = "Chinese Chess",
          .pgn_names = {{"chinese chess", {}}},
          .recognizes =
              [](const RecordClues& clues) {
                return clues.has_fen || std::ranges::count(clues.tags, "red") > 0;
              },
          .second_side_start = FenText(second_to_move)};
}

}  // namespace

const GameType& Type() {
  static constexpr Rules kUsual;
  static const GameType kType = {
      .name = "xiangqi",
      .side_names = {std::string(SideName(kRed)), std::string(SideName(kBlack))},
      .default_opening_plies = 8,
      .usual_plies = 120,
      .symmetries = 2,
      .rules = {SettingSpec::Number("repetitions", kUsual.repetition.occurrences, 2, 10,
                                    "the occurrence of a position at which it is judged"),
                SettingSpec::Switch("chase", kUsual.repetition.chase, "a perpetual chase loses"),
                SettingSpec::Number("no_capture_plies", kUsual.no_capture_plies, 2, 1000,
                                    "the plies without a capture that draw")},
      .engines = {ClassicType(), ModernType(), NeuralType(), RandomEngineType()},
      .strongest_engine = "neural",
      .records = XiangqiRecords(),
      .sample_formats = FairySamples(),
      .chase_reason = kPerpetualChase,
      .create = [](const GameType& type, const Settings& rules) -> std::unique_ptr<Game> {
        return std::make_unique<XiangqiGame>(type, rules);
      }};
  return kType;
}

}  // namespace leitai::xiangqi
