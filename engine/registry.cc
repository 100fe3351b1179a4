#include "engine/registry.h"

#include "base/text.h"
#include "engine/gomoku/game.h"
#include "engine/xiangqi/game.h"

namespace leitai {

const std::vector<const GameType*>& GameTypes() {
  static const std::vector<const GameType*> kTypes = {&xiangqi::Type(), &gomoku::Type()};
  return kTypes;
}

absl::StatusOr<const GameType*> FindGameType(std::string_view name) {
  std::vector<std::string> known;
  for (const GameType* type : GameTypes()) {
    if (EqualsIgnoreCase(type->name, Trim(name))) return type;
    known.push_back(type->name);
  }
  return BadInput("there is no game {}; {}", Quoted(name), Suggestion(name, known));
}

absl::StatusOr<std::shared_ptr<const Game>> MakeGame(std::string_view name,
                                                     const SettingTexts& rules) {
  ASSIGN_OR_RETURN(const GameType* type, FindGameType(name));
  ASSIGN_OR_RETURN(const Settings resolved,
                   Settings::Resolve(type->rules, rules, type->name, "option"));
  return std::shared_ptr<const Game>(type->create(*type, resolved));
}

}  // namespace leitai
