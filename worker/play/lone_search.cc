#include "worker/play/lone_search.h"

#include <memory>

#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"
#include "worker/play/pair.h"
#include "worker/play/referee.h"

namespace leitai {

absl::StatusOr<Reply> SearchAlone(const JobSetup& job, Player& player, const Position& position,
                                  const Limits& limits, uint64_t seed) {
  RETURN_IF_ERROR(player.NewGame(position, limits, seed));
  return player.Think({position, limits, limits.clock, Allowance(job, limits)});
}

absl::StatusOr<v1::UnitResult> JudgePosition(const JobSetup& job, const v1::SearchTask& task,
                                             const PlayerSource& players) {
  if (task.has_engine() && task.engine() >= job.engines.size())
    return Broken("a lease names an engine that its job does not have");
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position,
                   job.game->Open(FromWire(task.position())));
  v1::UnitResult result;
  v1::SearchResult& found = *result.mutable_search();
  found.set_moves(task.position().moves());
  if (position->outcome().over()) return result;
  if (!task.has_engine()) {
    found.set_is_balanced(job.game->IsBalanced(*position));
    return result;
  }
  const EngineSetup& engine = job.engines[task.engine()];
  ASSIGN_OR_RETURN(const Reply reply, SearchAlone(job, players(static_cast<int>(task.engine())),
                                                  *position, engine.limits, task.seed()));
  if (IsForfeit(reply.loss))
    return Broken("{} {}, after {}", engine.spec.name(), reply.detail, position->MovesText());
  if (reply.move && reply.figures.score) found.set_score(*reply.figures.score);
  return result;
}

}  // namespace leitai
