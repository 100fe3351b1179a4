#include "worker/play/review_game.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "job/spec/game_archive.h"
#include "job/spec/played_game.h"
#include "worker/play/lone_search.h"
#include "worker/players/session.h"

namespace leitai {
namespace {

// Some programs give no score for a forced move, and it is then taken from further on.
constexpr int kMaxPliesToAScore = 4;

// What the judge makes of a position. The score is for the side to move.
struct Opinion {
  std::optional<Move> move;
  std::optional<int> score;
};

class Judge {
 public:
  Judge(const JobSetup& job, Player& player, uint64_t seed)
      : job_(job), player_(player), seed_(seed) {}

  absl::StatusOr<Opinion> Consider(const Opening& line, int plies_to_a_score = kMaxPliesToAScore) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, job_.game->Open(line));
    if (const Outcome outcome = position->outcome(); outcome.over())
      return Opinion{.score = (HalfPoints(outcome.result, position->turn()) - 1) * kMateScore};
    const EngineSetup& engine = job_.engines.front();
    ASSIGN_OR_RETURN(const Reply reply,
                     SearchAlone(job_, player_, *position, engine.limits, seed_));
    if (IsForfeit(reply.loss))
      return WithEvidence(Broken("{} {}, after {}", engine.spec.name(), reply.detail, line.moves),
                          player_.evidence());
    if (!reply.move) return Opinion{.score = -kMaxEvaluation};
    if (reply.figures.score || plies_to_a_score == 0)
      return Opinion{reply.move, reply.figures.score};
    ASSIGN_OR_RETURN(const Opinion later,
                     Consider(After(line, position->MoveText(*reply.move)), plies_to_a_score - 1));
    return Opinion{reply.move, later.score ? std::optional(-*later.score) : std::nullopt};
  }

  static Opening After(Opening line, const std::string& move) {
    AppendWord(line.moves, move);
    return line;
  }

 private:
  const JobSetup& job_;
  Player& player_;
  uint64_t seed_;
};

}  // namespace

// Both moves are scored by a search of the position that they lead to. A score from before the
// move would see a ply less, and blame the move for what was already lost.
absl::StatusOr<v1::UnitResult> ReviewGame(const JobSetup& job, const v1::ReviewTask& task,
                                          const std::filesystem::path& games, Player& judge) {
  v1::UnitResult result;
  v1::ReviewResult& review = *result.mutable_review();
  ASSIGN_OR_RETURN(*review.mutable_game(), ReadArchivedGame(games, task.game()));
  ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(*job.game, review.game()));
  if (played.moves.empty()) return result;
  Position& position = *played.position;
  Judge judging(job, judge, task.seed());
  Opening line{review.game().fen(), position.MovesText()};
  ASSIGN_OR_RETURN(Opinion before, judging.Consider(line));
  for (const Move move : played.moves) {
    Opening next = Judge::After(line, position.MoveText(move));
    ASSIGN_OR_RETURN(const Opinion after, judging.Consider(next));
    Opinion after_best = after;
    if (before.move && before.move != move) {
      ASSIGN_OR_RETURN(after_best,
                       judging.Consider(Judge::After(line, position.MoveText(*before.move))));
    }
    v1::JudgedMove& judged = *review.add_moves();
    if (before.move && after.score && after_best.score) {
      judged.set_best(position.MoveText(*before.move));
      judged.set_best_score(-*after_best.score);
      judged.set_move_score(-*after.score);
    }
    position.Play(move);
    line = std::move(next);
    before = after;
  }
  return result;
}

}  // namespace leitai
