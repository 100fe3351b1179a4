#include "engine/formats/notations.h"

#include "base/text.h"
#include "engine/gomoku/notation.h"
#include "engine/xiangqi/chinese.h"
#include "engine/xiangqi/notation.h"
#include "engine/xiangqi/wxf.h"

namespace leitai {
namespace {

struct Notation {
  std::string_view name;
  std::string_view format_tag;
  // Null for the game's own notation.
  std::string (*text)(const xiangqi::Board&, Move);
};

std::string StandardIccsText(const xiangqi::Board& /*board*/, Move move) {
  return Upper(xiangqi::IccsText(move).insert(2, "-"));
}

absl::StatusOr<Notation> FindNotation(std::string_view name) {
  constexpr std::array<Notation, 4> kNotations = {{{"iccs", "ICCS", StandardIccsText},
                                                   {"ucci", "ICCS", nullptr},
                                                   {"wxf", "WXF", xiangqi::WxfText},
                                                   {"chinese", "Chinese", xiangqi::ChineseText}}};
  std::vector<std::string> known;
  for (const Notation& notation : kNotations) {
    if (EqualsIgnoreCase(notation.name, name)) return notation;
    known.emplace_back(notation.name);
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
  if (chosen.format_tag != "ICCS" && as_xiangqi == nullptr) {
    return BadInput("the {} notation holds only Xiangqi moves; leave out --notation",
                    chosen.format_tag);
  }
  const bool is_own = chosen.text == nullptr || as_xiangqi == nullptr;
  WrittenMoves written{.notation = as_xiangqi == nullptr ? "" : chosen.format_tag};
  for (const RecordedMove& recorded : record.moves) {
    const absl::StatusOr<Move> move = position->ParseMove(recorded.text);
    if (!move.ok()) return At(fmt::format("move {}", position->plies() + 1), move.status());
    written.texts.push_back(is_own ? position->MoveText(*move)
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
