#include "cli/job/game_flags.h"

#include <algorithm>

#include "base/text.h"
#include "engine/registry.h"

namespace leitai {
namespace {

const GameType& InferGame(const Arguments& arguments) {
  const auto hints = [&](const GameType* type) {
    return std::ranges::count_if(
               type->rules,
               [&](const SettingSpec& rule) { return arguments.Has(FlagName(rule.name)); }) +
           std::ranges::count_if(arguments.All("engines"), [&](const Given& engine) {
             return type->FindEngine(Trim(Split(engine.text, ',').front())).ok();
           });
  };
  return **std::ranges::max_element(GameTypes(), {}, hints);
}

SettingTexts GivenRules(const Arguments& arguments) {
  SettingTexts rules;
  for (const GameType* type : GameTypes()) {
    for (const SettingSpec& rule : type->rules) {
      if (const Given* given = arguments.Find(FlagName(rule.name))) rules[rule.name] = given->text;
    }
  }
  return rules;
}

}  // namespace

Flags GameFlags() {
  std::vector<std::string> names;
  Flags flags;
  for (const GameType* type : GameTypes()) {
    names.push_back(type->name);
    for (const SettingSpec& rule : type->rules) {
      flags.push_back({FlagName(rule.name),
                       rule.type == SettingSpec::Type::kNumber ? "N" : rule.RangeText(),
                       fmt::format("{}: {} ({})", type->name, rule.help, rule.Text(rule.initial))});
    }
  }
  return Grouped("The game", Flags{{"game", Join(names, "|"),
                                    "the game (the first that fits the other arguments)"}} +
                                 flags);
}

absl::StatusOr<std::shared_ptr<const Game>> ReadGame(const Arguments& arguments) {
  const GameType* type = &InferGame(arguments);
  if (const Given* given = arguments.Find("game")) {
    ASSIGN_OR_RETURN(type, At(given->place, FindGameType(given->text)));
  }
  const SettingTexts rules = GivenRules(arguments);
  for (const auto& [name, text] : rules) {
    const std::string& place = arguments.Find(FlagName(name))->place;
    const auto rule = std::ranges::find(type->rules, name, &SettingSpec::name);
    if (rule == type->rules.end())
      return BadInput("{}: this is not an option of {}", place, type->name);
    RETURN_IF_ERROR(At(place, rule->Parse(text).status()));
  }
  return MakeGame(type->name, rules);
}

absl::StatusOr<ImportOptions> ReadImportOptions(const Arguments& arguments) {
  ImportOptions options{.rules = GivenRules(arguments), .encoding = arguments.Text("encoding")};
  if (arguments.Has("game") || !options.rules.empty()) {
    ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
    options.game = game->type().name;
  }
  return options;
}

Flags PositionFlags() {
  return {{"fen", "FEN", "the position to start from (the normal start)"},
          {"moves", "MOVES", "moves from there, such as 'h2e2 h9g7' or 'h8 i9'"}};
}

absl::StatusOr<std::unique_ptr<Position>> ReadPosition(const Game& game,
                                                       const Arguments& arguments) {
  const std::string fen(Trim(arguments.Text("fen")));
  ASSIGN_OR_RETURN(std::unique_ptr<Position> position,
                   At("--fen", game.Start(fen == "startpos" ? "" : fen)));
  // The moves may be in any form that a book's line takes.
  const std::string moves = arguments.Text("moves");
  const absl::StatusOr<std::optional<Opening>> line = game.ParseOpening(moves);
  const bool understood = line.ok() && *line && (*line)->fen.empty();
  RETURN_IF_ERROR(At("--moves", position->PlayText(understood ? (*line)->moves : moves)));
  return position;
}

}  // namespace leitai
