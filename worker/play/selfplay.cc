#include "worker/play/selfplay.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/game/adjudication.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/spec/seeds.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/lone_search.h"
#include "worker/play/referee.h"
#include "worker/play/stall_detector.h"
#include "worker/players/player.h"

namespace leitai {
namespace {

// Adds seeded moves to an opening, and never one that ends the game.
class Variety {
 public:
  Variety(const JobSetup& job, const v1::PairTask& task, Opening opening)
      : job_(job), task_(task), opening_(std::move(opening)), random_(DeriveSeed(task.seed(), 1)) {}

  absl::StatusOr<Opening> Lengthen(Player& player) && {
    for (uint32_t ply = 0; ply < task_.random_plies() + task_.near_best_plies(); ++ply) {
      ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, job_.game->Open(opening_));
      std::vector<Move> moves = position->LegalMoves();
      random_.Shuffle(moves);
      std::optional<Move> move;
      if (ply >= task_.random_plies()) {
        ASSIGN_OR_RETURN(move, NearBest(player, *position, moves));
      } else if (const auto open =
                     std::ranges::find_if(moves, [&](Move each) { return After(each) != nullptr; });
                 open != moves.end()) {
        move = *open;
      }
      if (!move) break;
      AppendWord(opening_.moves, position->MoveText(*move));
    }
    return std::move(opening_);
  }

 private:
  // Null if the game is then over.
  std::unique_ptr<Position> After(Move move) const {
    std::unique_ptr<Position> position = *job_.game->Open(opening_);
    position->Play(move);
    return Adjudicator(job_.adjudication).Judge(*position).over() ? nullptr : std::move(position);
  }

  // The first of `moves` that is near enough, and so any such move with equal chance. No protocol
  // need list several lines, since each move is scored by a search of the position after it. Gives
  // nothing if the engine is about to win or misbehaves, which the game itself will then show.
  absl::StatusOr<std::optional<Move>> NearBest(Player& player, const Position& position,
                                               const std::vector<Move>& moves) {
    Limits limits = job_.engines.front().limits;
    ASSIGN_OR_RETURN(const Reply best, SearchAlone(job_, player, position, limits, random_.Next()));
    const std::unique_ptr<Position> after_best = best.move ? After(*best.move) : nullptr;
    if (!after_best) return std::nullopt;
    if (limits.depth > 1) --*limits.depth;
    ASSIGN_OR_RETURN(const Reply standard,
                     SearchAlone(job_, player, *after_best, limits, random_.Next()));
    // Engines give no score for a forced move.
    if (!standard.figures.score) return best.move;
    for (const Move move : moves) {
      if (move == best.move) break;
      const std::unique_ptr<Position> after = After(move);
      if (!after) continue;
      ASSIGN_OR_RETURN(const Reply reply,
                       SearchAlone(job_, player, *after, limits, random_.Next()));
      if (!reply.move) return std::nullopt;
      if (reply.figures.score &&
          *reply.figures.score - *standard.figures.score <= int64_t{task_.near_best_window()})
        return move;
    }
    return best.move;
  }

  const JobSetup& job_;
  const v1::PairTask& task_;
  Opening opening_;
  Random random_;
};

}  // namespace

absl::StatusOr<v1::UnitResult> PlaySelf(const JobSetup& job, const v1::PairTask& task,
                                        const std::array<Player*, 2>& players,
                                        StallDetector& stall_detector,
                                        std::optional<double> clock_scale) {
  v1::UnitResult result;
  ASSIGN_OR_RETURN(Opening opening, OpeningFor(job, task, result));
  ASSIGN_OR_RETURN(opening, Variety(job, task, std::move(opening)).Lengthen(*players[kFirst]));
  ASSIGN_OR_RETURN(*result.add_games(),
                   PlayGame(job, {Seat{0, players[kFirst]}, Seat{0, players[kSecond]}}, opening,
                            GameSeed(task, 0), stall_detector, clock_scale));
  return result;
}

}  // namespace leitai
