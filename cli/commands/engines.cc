// The list of built-in engines.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/output/catalog_json.h"
#include "cli/output/table.h"
#include "engine/registry.h"

namespace leitai {
namespace {

// An evaluation may have hundreds of weights, which come last.
std::string SettingsText(const std::vector<SettingSpec>& settings, bool all) {
  constexpr int kUsualRows = 32;
  if (settings.empty()) return "";
  Table table({"", "Setting", ">Default", "Range", "Meaning"});
  int rows = 0;
  int left_out = 0;
  for (const SettingSpec& setting : settings) {
    if (++rows > kUsualRows && !all && setting.type == SettingSpec::Type::kNumber) {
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
  if (arguments.Has("game")) {
    ASSIGN_OR_RETURN(const GameType* game, At("--game", FindGameType(arguments.Text("game"))));
    games = {game};
  }
  std::vector<std::string> sections;
  for (const GameType* game : games) {
    for (const EngineType& engine : game->engines) {
      sections.push_back(fmt::format("{} {}: {}\n{}", game->name, engine.name, engine.summary,
                                     SettingsText(engine.settings, arguments.Has("all"))));
    }
  }
  return PrintResult(arguments, EnginesJson(games), Join(sections, "\n"));
}

}  // namespace

Command EnginesCommand() {
  return {
      .name = "engines",
      .summary = "List the built-in engines and their settings, or check a program",
      .example = "leitai engines --game gomoku",
      .flags = {{"game", "GAME", "only this game's"}, {"all", "", "every weight too"}, kJsonFlag},
      .run = ListEngines,
      .subcommands = {CheckEngineCommand()}};
}

}  // namespace leitai
