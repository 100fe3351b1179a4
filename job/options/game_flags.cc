#include "job/options/game_flags.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "engine/formats/reader.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

// ReadGame checks its values, since two games may share a name for different options.
Flag RuleFlag(const GameType& game, const SettingSpec& rule) {
  Flag flag = {.name = FlagName(rule.name),
               .help = fmt::format("{}: {}", game.name, rule.help),
               .usual = rule.Text(rule.initial),
               .stored = [&rule](const v1::JobSpec& spec) -> std::vector<std::string> {
                 const auto found = spec.rules().find(rule.name);
                 if (found == spec.rules().end() || found->second == rule.Text(rule.initial))
                   return {};
                 return {found->second};
               }};
  flag = rule.type == SettingSpec::Type::kNumber ? Flag(IntegerFlag(rule.min, rule.max, flag))
                                                 : Flag(ChoiceFlag(rule.choices, flag));
  flag.check = nullptr;
  return flag;
}

const Given* GivenRule(const Arguments& arguments, const std::string& name) {
  return arguments.Last({.name = FlagName(name)});
}

const GameType& InferGame(const Arguments& arguments) {
  const auto hints = [&](const GameType* type) {
    return std::ranges::count_if(type->rules,
                                 [&](const SettingSpec& rule) {
                                   return GivenRule(arguments, rule.name) != nullptr;
                                 }) +
           std::ranges::count_if(arguments.All(kEngineOperands), [&](const Given& engine) {
             return type->FindEngine(Trim(Split(engine.text, ',').front())).ok();
           });
  };
  return **std::ranges::max_element(GameTypes(), {}, hints);
}

SettingTexts GivenRules(const Arguments& arguments) {
  SettingTexts rules;
  for (const GameType* type : GameTypes()) {
    for (const SettingSpec& rule : type->rules) {
      if (const Given* given = GivenRule(arguments, rule.name)) rules[rule.name] = given->text;
    }
  }
  return rules;
}

}  // namespace

const Flag& GameFlag() {
  static const Flag kFlag = [] {
    std::vector<std::string> names;
    for (const GameType* type : GameTypes()) names.push_back(type->name);
    Flag flag = ChoiceFlag(names, {.name = "game",
                                   .help = "the game",
                                   .otherwise = "the first that fits the other arguments",
                                   .field = "game"});
    flag.check = [](std::string_view name) { return FindGameType(name).status(); };
    return flag;
  }();
  return kFlag;
}

Flags GameFlags() {
  Flags flags = {GameFlag()};
  for (const GameType* type : GameTypes()) {
    for (const SettingSpec& rule : type->rules) {
      if (FindFlag(flags, FlagName(rule.name)) == nullptr) flags.push_back(RuleFlag(*type, rule));
    }
  }
  return Grouped("The game", flags);
}

absl::StatusOr<std::shared_ptr<const Game>> ReadGame(const Arguments& arguments) {
  const GameType* type = &InferGame(arguments);
  if (const Given* given = arguments.Last(GameFlag())) {
    ASSIGN_OR_RETURN(type, At(given->place, FindGameType(given->text)));
  }
  const SettingTexts rules = GivenRules(arguments);
  for (const auto& [name, text] : rules) {
    const std::string& place = GivenRule(arguments, name)->place;
    const auto rule = std::ranges::find(type->rules, name, &SettingSpec::name);
    if (rule == type->rules.end())
      return BadInput("{}: this is not an option of {}", place, type->name);
    RETURN_IF_ERROR(At(place, rule->Parse(text).status()));
  }
  return MakeGame(type->name, rules);
}

absl::StatusOr<ImportOptions> ReadImportOptions(const Arguments& arguments) {
  ImportOptions options{.rules = GivenRules(arguments), .encoding = arguments.Get(kEncodingFlag)};
  if (arguments.Has(GameFlag()) || !options.rules.empty()) {
    ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
    options.game = game->type().name;
  }
  return options;
}

absl::StatusOr<std::unique_ptr<Position>> ReadPosition(const Game& game,
                                                       const Arguments& arguments) {
  const std::string fen(Trim(arguments.Get(kFenFlag)));
  ASSIGN_OR_RETURN(std::unique_ptr<Position> position,
                   At("--fen", game.Start(fen == "startpos" ? "" : fen)));
  // The moves may be in any form that a book's line takes.
  const std::string moves = arguments.Get(kMovesFlag);
  const absl::StatusOr<std::optional<Opening>> line = game.ParseOpening(moves);
  const bool understood = line.ok() && *line && (*line)->fen.empty();
  RETURN_IF_ERROR(At("--moves", position->PlayText(understood ? (*line)->moves : moves)));
  return position;
}

}  // namespace leitai
