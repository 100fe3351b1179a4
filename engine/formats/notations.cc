#include "engine/formats/notations.h"

#include "base/text.h"
#include "engine/gomoku/notation.h"
#include "engine/xiangqi/chinese.h"
#include "engine/xiangqi/wxf.h"

namespace leitai {
namespace {

struct Notation {
  std::string_view name;
  // Null for the game's own notation.
  std::string (*text)(const xiangqi::Board&, Move);
};

absl::StatusOr<Notation> FindNotation(std::string_view name) {
  constexpr std::array<Notation, 3> kNotations = {
      {{"ICCS", nullptr}, {"WXF", xiangqi::WxfText}, {"Chinese", xiangqi::ChineseText}}};
  std::vector<std::string> known;
  for (const Notation& notation : kNotations) {
    if (EqualsIgnoreCase(notation.name, name)) return notation;
    known.push_back(Lower(notation.name));
  }
  return BadInput("there is no notation {}; {}", Quoted(name), Suggestion(name, known));
}

}  // namespace

std::string RulesText(const Game& game) {
  std::string text;
  for (const auto& [name, value] : game.rules().Texts()) {
    AppendWord(text, fmt::format("{}={}", name, value));
  }
  return text;
}

absl::StatusOr<WrittenMoves> WriteMoves(const Game& game, const Record& record,
                                        std::string_view notation) {
  ASSIGN_OR_RETURN(const Notation chosen, FindNotation(notation));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game.Start(record.fen));
  const auto* as_xiangqi = dynamic_cast<const xiangqi::Position*>(position.get());
  if (chosen.text != nullptr && as_xiangqi == nullptr) {
    return BadInput("the {} notation holds only Xiangqi moves; leave out --notation", chosen.name);
  }
  WrittenMoves written{.notation = as_xiangqi == nullptr ? "" : chosen.name};
  for (const RecordedMove& recorded : record.moves) {
    const absl::StatusOr<Move> move = position->ParseMove(recorded.text);
    if (!move.ok()) return At(fmt::format("move {}", position->plies() + 1), move.status());
    written.texts.push_back(chosen.text == nullptr ? position->MoveText(*move)
                                                   : chosen.text(as_xiangqi->board(), *move));
    position->Play(*move);
  }
  written.moves = position->moves();
  return written;
}

bool NotationReader::Recognizes(std::string_view text) {
  return IsPoint(text) || xiangqi::MoveReader::Recognizes(text);
}

bool NotationReader::IsPoint(std::string_view text) {
  return gomoku::TakePoint(text) && text.empty();
}

absl::StatusOr<Move> NotationReader::Read(const Position& position, std::string_view text) {
  const auto* as_xiangqi = dynamic_cast<const xiangqi::Position*>(&position);
  return as_xiangqi == nullptr ? position.ParseMove(text) : xiangqi_.Read(*as_xiangqi, text);
}

}  // namespace leitai
