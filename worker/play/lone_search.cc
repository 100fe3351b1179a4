#include "worker/play/lone_search.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/encoding.h"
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
namespace {

constexpr size_t kMaxFailureLength = 200;

void AddChoices(const Position& position, Reply reply, v1::SearchResult& found) {
  if (!reply.move)
    return found.set_failure(
        Printable(reply.detail.empty() ? "resigned" : reply.detail, kMaxFailureLength));
  NoteChoice({*reply.move, reply.figures, reply.time}, reply.choices);
  const std::vector<Move> legal = position.LegalMoves();
  for (const MoveChoice& choice : reply.choices) {
    // A program's line is not checked as its move is.
    if (std::ranges::count(legal, choice.move) == 0) continue;
    v1::Choice& message = *found.add_choices();
    message.set_move(position.MoveText(choice.move));
    if (choice.figures.depth) message.set_depth(*choice.figures.depth);
    if (choice.figures.nodes) message.set_nodes(*choice.figures.nodes);
    message.set_nanos(std::max<int64_t>(choice.time.count(), 1));
  }
}

}  // namespace

absl::StatusOr<Reply> SearchAlone(const JobSetup& job, Player& player, const Position& position,
                                  const Limits& limits, uint64_t seed) {
  RETURN_IF_ERROR(player.NewGame(position, limits, seed));
  return player.Think({.position = position,
                       .limits = limits,
                       .opponent_clock = limits.clock,
                       .allowance = Allowance(job, limits),
                       .notes_choices = true});
}

absl::StatusOr<v1::UnitResult> JudgePosition(const JobSetup& job, const v1::SearchTask& task,
                                             const PlayerSource& players,
                                             StallDetector& stall_detector) {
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
  const int64_t stalls = stall_detector.stalls();
  ASSIGN_OR_RETURN(Reply reply, SearchAlone(job, players(static_cast<int>(task.engine())),
                                            *position, engine.limits, task.seed()));
  if (task.wants_move()) {
    if (stall_detector.stalls() != stalls && (engine.limits.timed() || !reply.move))
      return absl::AbortedError("the worker was suspended during a search");
    AddChoices(*position, std::move(reply), found);
    return result;
  }
  if (IsForfeit(reply.loss))
    return Broken("{} {}, after {}", engine.spec.name(), reply.detail, position->MovesText());
  if (reply.move && reply.figures.score) found.set_score(*reply.figures.score);
  return result;
}

}  // namespace leitai
