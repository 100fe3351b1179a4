#include "dashboard/routes/job_form.h"

#include <array>
#include <string_view>
#include <utility>

#include "engine/game/game.h"
#include "engine/registry.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/flag.h"
#include "job/report/json.h"

namespace leitai {
namespace {

Json FlagJson(const Flag& flag) {
  constexpr std::array kTypes = {"text",    "switch", "integer", "number", "time",
                                 "percent", "size",   "choice",  "path",   "words"};
  return {{"name", flag.name},
          {"type", kTypes[static_cast<int>(flag.type)]},
          {"help", flag.help},
          {"placeholder", flag.placeholder},
          {"default", OrNull(std::string_view(flag.usual))},
          {"min", OrNull(flag.min)},
          {"max", OrNull(flag.max)},
          {"choices", flag.choices},
          {"repeatable", flag.repeatable},
          {"group", OrNull(std::string_view(flag.group))}};
}

}  // namespace

Json JobKindsJson() {
  Json kinds = Json::array();
  for (const JobKind& kind : JobKinds()) {
    if (kind.command.empty()) continue;
    Json json = {{"name", kind.name}, {"summary", kind.summary}};
    for (const Flag& flag : kind.flags) json["flags"].push_back(FlagJson(flag));
    json["samples"] = Json::object();
    for (const GameType* game : GameTypes()) {
      if (kind.sample != nullptr) json["samples"][game->name] = kind.sample(*game);
    }
    kinds.push_back(std::move(json));
  }
  return {{"kinds", std::move(kinds)}};
}

}  // namespace leitai
