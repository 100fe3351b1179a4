#include "dashboard/routes/played_analysis.h"

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/core/coordinator.h"
#include "dashboard/routes/analysis_queue.h"
#include "engine/game/analysis.h"
#include "engine/game/engine.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/game/types.h"
#include "job/games/stored_game.h"
#include "job/kinds/registry.h"
#include "job/report/json.h"
#include "job/report/position_json.h"
#include "job/spec/job.h"
#include "job/spec/network_file.h"
#include "job/spec/pins.h"
#include "job/spec/seeds.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// The most that the earlier searches may have taken in the game, if they are to be made again.
constexpr Duration kMaxEarlierTime = 2s;

absl::StatusOr<v1::PairTask> TaskOf(Coordinator& coordinator, const StoredGame& game) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Job> job,
                   MakeJob(std::make_shared<const JobSetup>(game.setup)));
  const uint64_t unit = game.unit.number();
  // A unit's task may follow from the results before it.
  const uint64_t needed = unit + 1 - std::min(unit + 1, job->lookahead().value_or(unit + 1));
  uint64_t counted = 0;
  const auto count = [&](const v1::ExportUnitsResponse& batch) {
    for (const v1::StoredUnit& earlier : batch.units()) {
      if (counted < needed) job->Count(counted++, earlier.result(), earlier.repeat()).IgnoreError();
    }
    return counted < needed ? absl::OkStatus() : absl::CancelledError();
  };
  v1::ExportUnitsRequest request;
  request.set_id(game.job_id);
  if (const absl::Status read = needed > 0 ? coordinator.Export(request, count) : absl::OkStatus();
      counted < needed)
    return read.ok() ? absl::AbortedError("the job has lost games; try again") : read;
  const v1::Task task = job->Plan(unit);
  return task.has_pair() ? task.pair() : task.selfplay();
}

class Reenactment {
 public:
  Reenactment(const StoredGame& game, EngineSetup engine, Side side, uint64_t seed)
      : game_(game), engine_(std::move(engine)), side_(side), seed_(seed) {}

  // `moves` are those of the whole game, and `position` is its start. It is left after `ply` plies.
  Analysis Run(Position& position, const std::vector<Move>& moves, int ply) {
    const TimePoint deadline = Now() + AnalysisQueue::kMaxThinkTime;
    Analyzer analyzer(*game_.setup.game, *engine_.type, *engine_.settings, seed_);
    const bool repeats_earlier = !engine_.limits.timed() && EarlierTime(ply) <= kMaxEarlierTime;
    if (!repeats_earlier) differences_.insert(engine_.limits.timed() ? "timed" : "no_history");
    for (; position.plies() < ply; position.Play(moves[position.plies()])) {
      if (!repeats_earlier || !WasOwnMove(position)) continue;
      const Thought thought =
          analyzer.engine().Think(position, engine_.limits, {.deadline = deadline});
      if (thought.move != moves[position.plies()]) differences_.insert("other_moves");
    }
    Limits limits = engine_.limits;
    if (limits.timed()) {
      limits.clock.reset();
      limits.move_time =
          std::clamp<Duration>(WasOwnMove(position) ? TimeOf(ply) : limits.move_time.value_or(1s),
                               1ms, AnalysisQueue::kMaxThinkTime / 2);
    }
    const TimePoint start = Now();
    Analysis analysis = analyzer.Analyze(position, limits, deadline);
    if (start + analysis.time >= deadline) differences_.insert("cut_off");
    if (differences_.empty() && WasOwnMove(position) && analysis.thought.move != moves[ply])
      differences_.insert("other_moves");
    return analysis;
  }

  const std::set<std::string>& differences() const { return differences_; }

 private:
  int opening_plies() const { return static_cast<int>(game_.played().opening_plies()); }

  bool WasOwnMove(const Position& position) const {
    const int index = position.plies() - opening_plies();
    return position.turn() == side_ && index >= 0 && index < game_.played().figures().nanos_size();
  }

  Duration TimeOf(int ply) const {
    return Duration(game_.played().figures().nanos(ply - opening_plies()));
  }

  Duration EarlierTime(int ply) const {
    Duration time{};
    const int first = opening_plies() + (FirstToThink(game_.played()) == side_ ? 0 : 1);
    for (int earlier = first; earlier < ply; earlier += 2) time += TimeOf(earlier);
    return time;
  }

  const StoredGame& game_;
  const EngineSetup engine_;
  const Side side_;
  const uint64_t seed_;
  std::set<std::string> differences_;
};

}  // namespace

absl::StatusOr<Json> PlayedAnalysisJson(Coordinator& coordinator, AnalysisQueue& queue,
                                        const StoredGame& game, const std::string& engine,
                                        int ply) {
  const JobSetup& setup = game.setup;
  const v1::GameRecord& record = game.played();
  ASSIGN_OR_RETURN(const auto whole, setup.game->Open({record.fen(), record.moves()}));
  if (ply > whole->plies()) return BadInput("ply: the game has only {}", whole->plies());
  ASSIGN_OR_RETURN(const auto position, setup.game->Start(record.fen()));

  // An engine that met itself is asked as the side to move.
  const std::array players = {record.first(), record.second()};
  Side side = ply % 2 == 0 ? position->turn() : Other(position->turn());
  if (setup.spec.engines(players[side]).name() != engine) side = Other(side);
  v1::Engine spec = setup.spec.engines(players[side]);
  if (spec.name() != engine || spec.has_program())
    return BadInput("engine: {} is no built-in engine of this game", Quoted(engine));

  ASSIGN_OR_RETURN(const v1::PairTask task, TaskOf(coordinator, game));
  std::set<std::string> differences;
  if (EngineSignature(*setup.game, setup.engines[players[side]]) != spec.builtin().signature())
    differences.insert("other_build");
  spec = WithSettings(
      spec, players[side] == task.engine() ? task.engine_settings() : task.opponent_settings());
  ASSIGN_OR_RETURN(EngineSetup player, ReadEngine(setup.game->type(), spec));
  if (AnalysisQueue::HasTooLargeHash(*player.settings)) {
    differences.insert("smaller_hash");
    SettingTexts settings = player.settings->Texts();
    settings["hash"] = std::to_string(AnalysisQueue::kMaxHashMegabytes);
    ASSIGN_OR_RETURN(player.settings,
                     Settings::Resolve(player.type->settings, settings, player.type->name));
  }
  if (const std::string hash = NetworkHash(spec); !hash.empty())
    RETURN_IF_ERROR(LoadNetwork(coordinator.folder().files().PathOf(hash), player));

  Reenactment reenactment(game, std::move(player), side,
                          PlayerSeed(GameSeed(task, game.index), side));
  ASSIGN_OR_RETURN(const Analysis analysis,
                   queue.Run([&] { return reenactment.Run(*position, whole->moves(), ply); }));
  differences.insert(reenactment.differences().begin(), reenactment.differences().end());
  Json json = AnalysisJson(analysis, *position);
  json["differences"] = differences;
  return json;
}

}  // namespace leitai
