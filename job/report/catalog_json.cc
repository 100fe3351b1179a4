#include "job/report/catalog_json.h"

#include <array>
#include <string_view>
#include <vector>

#include "engine/game/engine.h"
#include "engine/game/settings.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

Json SettingsJson(const std::vector<SettingSpec>& settings) {
  Json list = Json::array();
  for (const SettingSpec& setting : settings) {
    const bool number = setting.type == SettingSpec::Type::kNumber;
    list.push_back(
        {{"name", setting.name},
         {"type", std::array{"switch", "number", "choice", "file"}[static_cast<int>(setting.type)]},
         {"default", number ? Json(setting.initial) : Json(setting.Text(setting.initial))},
         {"min", OrNull(number, setting.min)},
         {"max", OrNull(number, setting.max)},
         {"choices", OrNull(!number, setting.choices)},
         {"help", setting.help}});
  }
  return list;
}

}  // namespace

Json EnginesJson(const std::vector<const GameType*>& games) {
  Json json;
  for (const GameType* game : games) {
    for (const EngineType& engine : game->engines) {
      json["engines"].push_back({{"game", game->name},
                                 {"name", engine.name},
                                 {"summary", engine.summary},
                                 {"searches", engine.searches},
                                 {"settings", SettingsJson(engine.settings)}});
    }
    json["rules"][game->name] = SettingsJson(game->rules);
  }
  return json;
}

Json WorkerJson(const v1::Worker& worker) {
  return {{"name", worker.name()},
          {"state", EnumWord(v1::WorkerState_Name(worker.state()), "WORKER_STATE_")},
          {"connected", OrNull(worker.has_connect_time(), TimeText(worker.connect_time()))},
          {"address", OrNull(std::string_view(worker.address()))},
          {"version", OrNull(std::string_view(worker.version()))},
          {"cpu", OrNull(std::string_view(worker.cpu()))},
          {"token_name", OrNull(std::string_view(worker.token_name()))},
          {"slots", worker.slots()},
          {"labels", std::vector(worker.labels().begin(), worker.labels().end())},
          {"leases", worker.leases()},
          {"games", worker.games()},
          {"forfeits", worker.forfeits()},
          {"games_per_second", worker.games_per_second()},
          {"flags", std::vector(worker.flags().begin(), worker.flags().end())}};
}

}  // namespace leitai
