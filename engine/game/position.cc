#include "engine/game/position.h"

#include "base/text.h"

namespace leitai {

absl::Status Position::PlayText(std::string_view moves) {
  for (std::string_view word; !(word = TakeWord(moves, " ,\t\r\n")).empty();) {
    const absl::StatusOr<Move> move = ParseMove(word);
    if (!move.ok()) return At(fmt::format("move {}", plies() + 1), move.status());
    Play(*move);
  }
  return absl::OkStatus();
}

std::optional<Move> Position::TakeMove(std::string_view& text) const {
  const std::string_view word = text.substr(0, text.find(' '));
  const absl::StatusOr<Move> move = ParseMove(word);
  if (!move.ok() || word != MoveText(*move)) return std::nullopt;
  text.remove_prefix(word.size());
  return *move;
}

std::string Position::MovesText() const {
  std::string text;
  for (const Move move : moves_) AppendWord(text, MoveText(move));
  return text;
}

}  // namespace leitai
