#include "engine/game/game.h"

#include "base/text.h"

namespace leitai {

absl::StatusOr<const EngineType*> GameType::FindEngine(std::string_view engine) const {
  std::vector<std::string> known;
  for (const EngineType& type : engines) {
    if (EqualsIgnoreCase(type.name, engine)) return &type;
    known.push_back(type.name);
  }
  return BadInput("{} has no built-in engine {}; {}", name, Quoted(engine),
                  Suggestion(engine, known));
}

absl::StatusOr<std::unique_ptr<Position>> Game::Open(const Opening& opening) const {
  ASSIGN_OR_RETURN(std::unique_ptr<Position> position, Start(opening.fen));
  RETURN_IF_ERROR(position->PlayText(opening.moves));
  return position;
}

}  // namespace leitai
