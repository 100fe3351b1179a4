#include "engine/formats/notations.h"

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "engine/game/notation.h"
#include "engine/game/position.h"
#include "engine/registry.h"

namespace leitai {
namespace {

// Null for the game's own way of writing moves.
absl::StatusOr<const Notation*> FindNotation(const GameType& game, std::string_view name) {
  const auto is_it = [&](const Notation& notation) {
    return EqualsIgnoreCase(notation.name, name);
  };
  const std::vector<Notation>& own = game.records.notations;
  if (const auto found = std::ranges::find_if(own, is_it); found != own.end()) return &*found;
  for (const GameType* other : GameTypes()) {
    const auto found = std::ranges::find_if(other->records.notations, is_it);
    if (found == other->records.notations.end()) continue;
    if (found->is_coordinates) return own.empty() ? nullptr : own.data();
    return BadInput("the {} notation holds only {} moves; leave out --notation", found->pgn_format,
                    MakeGame(other->name).value()->Title());
  }
  return BadInput("there is no notation {}; {}", Quoted(name), Suggestion(name, NotationNames()));
}

}  // namespace

std::string RulesText(const Game& game) {
  std::string text;
  for (const auto& [name, value] : game.rules().Texts()) {
    AppendWord(text, fmt::format("{}={}", name, value));
  }
  return text;
}

std::vector<std::string> NotationNames() {
  std::vector<std::string> names;
  for (const GameType* game : GameTypes()) {
    for (const Notation& notation : game->records.notations) {
      if (std::ranges::count(names, notation.name) == 0) names.push_back(notation.name);
    }
  }
  return names;
}

absl::StatusOr<WrittenMoves> WriteMoves(const Game& game, const Record& record,
                                        std::string_view notation) {
  ASSIGN_OR_RETURN(const Notation* chosen, FindNotation(game.type(), notation));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game.Start(record.fen));
  WrittenMoves written;
  if (chosen != nullptr) written.notation = chosen->pgn_format;
  for (const RecordedMove& recorded : record.moves) {
    const absl::StatusOr<Move> move = position->ParseMove(recorded.text);
    if (!move.ok()) return At(fmt::format("move {}", position->plies() + 1), move.status());
    written.texts.push_back(chosen == nullptr ? position->MoveText(*move)
                                              : chosen->write(*position, *move));
    position->Play(*move);
  }
  written.moves = position->moves();
  return written;
}

bool LooksLikeMove(std::string_view text) {
  return std::ranges::any_of(GameTypes(),
                             [&](const GameType* game) { return game->records.is_move(text); });
}

std::string OpeningLine(const GameType& game, const Opening& opening) {
  std::string moves = opening.moves;
  if (!game.records.spaces_in_books) std::erase(moves, ' ');
  if (opening.fen.empty()) return moves.empty() ? "startpos" : moves;
  return moves.empty() ? opening.fen : opening.fen + " moves " + moves;
}

std::string BookText(const GameType& game, const std::vector<Opening>& book) {
  std::string text;
  for (const Opening& opening : book) text += OpeningLine(game, opening) + "\n";
  return text;
}

}  // namespace leitai
