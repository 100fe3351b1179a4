// The list of built-in engines.
#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/commands/commands.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"
#include "engine/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/catalog_json.h"
#include "job/report/text_table.h"

namespace leitai {
namespace {

const auto kAllWeightsFlag = SwitchFlag({.name = "all", .help = "list every weight too"});

// An evaluation may have hundreds of weights, which come last.
std::string SettingsText(const std::vector<SettingSpec>& settings, bool all) {
  constexpr int kDefaultRows = 32;
  if (settings.empty()) return "";
  TextTable table({"", "Setting", ">Default", "Range", "Meaning"});
  int rows = 0;
  int left_out = 0;
  for (const SettingSpec& setting : settings) {
    if (++rows > kDefaultRows && !all && setting.type == SettingSpec::Type::kNumber) {
      ++left_out;
      continue;
    }
    table.AddRow(
        {"", setting.name, setting.Text(setting.initial), setting.RangeText(), setting.help});
  }
  return table.Text() +
         (left_out == 0 ? "" : fmt::format("  ... and {} more, which --all lists\n", left_out));
}

absl::StatusOr<ExitStatus> ListEngines(const Arguments& arguments) {
  std::vector<const GameType*> games = GameTypes();
  if (const Given* given = arguments.Last(GameFlag())) {
    ASSIGN_OR_RETURN(const GameType* game, FindGameType(given->text));
    games = {game};
  }
  std::vector<std::string> sections;
  for (const GameType* game : games) {
    for (const EngineType& engine : game->engines) {
      sections.push_back(
          fmt::format("{} {}: {}\n{}", game->name, engine.name, engine.summary,
                      SettingsText(engine.settings, arguments.Get(kAllWeightsFlag))));
    }
  }
  return PrintResult(arguments, EnginesJson(games), Join(sections, "\n"));
}

}  // namespace

Command EnginesCommand() {
  Flag game = GameFlag();
  game.help = "list only this game's engines";
  game.otherwise.clear();
  return {.name = "engines",
          .summary = "List the built-in engines and their settings, or check a program",
          .example = "leitai engines --game gomoku",
          .flags = {game, kAllWeightsFlag, kJsonFlag},
          .run = ListEngines,
          .subcommands = {CheckEngineCommand()}};
}

}  // namespace leitai
