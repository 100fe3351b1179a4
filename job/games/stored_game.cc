#include "job/games/stored_game.h"

#include <string>
#include <string_view>

#include "base/text.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/types.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/versions/stored_engine.h"
#include "proto/wire/convert.h"

namespace leitai {

Record StoredGame::ToRecord() const {
  const v1::GameRecord& game = played();
  const std::string& name = setup.spec.name();
  Record record{
      .event = name.empty() ? fmt::format("Leitai job {}", job_id) : name,
      .round = std::to_string(number()),
      .date = TimeText(unit.store_time()).substr(0, std::string_view("YYYY-MM-DD").size()),
      .fen = game.fen(),
      .result = FromWire(game.result()),
      .reason = game.reason(),
      .detail = game.detail()};
  for (const Side side : kSides) {
    const EngineSetup& engine = setup.engines.at(side == kFirst ? game.first() : game.second());
    record.players[side] = engine.spec.name();
    // An engine whose settings change with each task is no one version.
    if (setup.workload.trials().empty()) record.versions[side] = RecordedVersionOf(engine);
    if (engine.limits.clock)
      record.time_controls[side] =
          Scaled(engine.limits, game.has_clock_scale() ? game.clock_scale() : 1)
              .clock->control()
              .Text();
  }
  int ply = -static_cast<int>(game.opening_plies());
  for (const std::string_view text : Words(game.moves())) {
    RecordedMove& move = record.moves.emplace_back(RecordedMove{std::string(text), ply < 0});
    if (ply >= 0) {
      move.figures = FiguresAt(game.figures(), ply);
      move.time = Duration(game.figures().nanos(ply));
    }
    ++ply;
  }
  return record;
}

Json StoredGame::ToJson() const {
  const v1::GameRecord& game = played();
  const Record record = ToRecord();
  Json json = {{"number", number()},
               {"unit", unit.number()},
               {"first", record.players[kFirst]},
               {"second", record.players[kSecond]},
               {"first_version", OrNull(std::string_view(record.versions[kFirst].id))},
               {"second_version", OrNull(std::string_view(record.versions[kSecond].id))},
               {"game", setup.spec.game()}};
  json.update(RulesJson(setup.spec.rules()));
  if (const auto start = setup.game->Start(record.fen);
      start.ok() && !(*start)->start_fen().empty()) {
    json["fen"] = (*start)->start_fen();
  }
  const auto column = [&](const char* key, const auto& entry) {
    Json& values = json[key] = Json::array();
    for (const RecordedMove& move : record.moves) values.push_back(entry(move));
  };
  column("moves", [](const RecordedMove& move) { return move.text; });
  json["opening_plies"] = game.opening_plies();
  json["result"] = ResultText(record.result);
  json["reason"] = record.reason;
  column("depths", [](const RecordedMove& move) { return OrNull(move.figures.depth); });
  column("scores", [](const RecordedMove& move) { return OrNull(move.figures.score); });
  column("mates", [](const RecordedMove& move) { return OrNull(move.figures.mate); });
  column("nodes", [](const RecordedMove& move) { return OrNull(move.figures.nodes); });
  column("seconds", [](const RecordedMove& move) {
    return OrNull(move.time.has_value(), Seconds(move.time.value_or(0s)));
  });
  json["detail"] = OrNull(std::string_view(game.detail()));
  json["exchange"] = OrNull(std::string_view(game.exchange()));
  json["stderr"] = OrNull(std::string_view(game.errors()));
  json["clock_scale"] = OrNull(game.has_clock_scale(), game.clock_scale());
  json["repeat"] = unit.repeat();
  json["counted"] = unit.counted();
  json["status"] = EnumWord(v1::AttemptStatus_Name(unit.status()), "ATTEMPT_STATUS_");
  json["worker"] = unit.worker();
  return json;
}

}  // namespace leitai
