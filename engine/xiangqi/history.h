#pragma once

#include <array>
#include <vector>

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

inline constexpr std::string_view kRepetition = "repetition";
inline constexpr std::string_view kPerpetualCheck = "perpetual_check";
inline constexpr std::string_view kPerpetualChase = "perpetual_chase";

struct RepetitionRules {
  // The occurrence of a position at which the cycle is judged.
  int occurrences = 3;
  bool chase = true;
};

// A board with the moves that led to it. The referee and the search both ask it about repetition,
// so they cannot disagree.
class History {
 public:
  History(const Board& start, const RepetitionRules& rules) : board_(start), rules_(rules) {
    ++Visits();
  }

  const Board& board() const { return board_; }

  // Makes room, so that the next `plies` moves do not allocate.
  void Reserve(size_t plies) { steps_.reserve(steps_.size() + plies); }

  // Returns the captured piece.
  Piece Make(Move move) {
    const uint64_t key = board_.key();
    const Piece captured = board_.Make(move);
    steps_.push_back({key, move, captured, captured != kNoPiece});
    ++Visits();
    return captured;
  }

  void Undo() {
    --Visits();
    board_.Undo(steps_.back().move, steps_.back().captured);
    steps_.pop_back();
  }

  // For a search's null move.
  void Pass() {
    steps_.push_back({.key_before = board_.key(), .irreversible = true});
    board_.PassTurn();
    ++Visits();
  }
  void UndoPass() {
    --Visits();
    board_.PassTurn();
    steps_.pop_back();
  }

  // The ruling if the position has now occurred often enough.
  Outcome JudgeRepetition() const {
    return visits_[board_.key() % kBuckets] < rules_.occurrences ? Outcome{} : FindAndJudgeCycle(0);
  }

  // The same, but a cycle within the last `plies` moves is judged at once: if it is best for both
  // sides, they will repeat it.
  Result ForeseeRepetition(size_t plies) const {
    return visits_[board_.key() % kBuckets] < 2 ? Result::kOngoing
                                                : FindAndJudgeCycle(plies).result;
  }

 private:
  struct Step {
    uint64_t key_before;
    Move move;
    Piece captured;
    // No cycle reaches back past this step.
    bool irreversible;
  };

  static constexpr size_t kBuckets = 2048;

  uint16_t& Visits() { return visits_[board_.key() % kBuckets]; }
  Outcome FindAndJudgeCycle(size_t foreseen_plies) const;
  // Judges the moves from `first_step` on.
  Outcome JudgeCycle(size_t first_step) const;

  Board board_;
  RepetitionRules rules_;
  std::vector<Step> steps_;
  // Positions so far, by a few bits of their keys. It spares nearly every node the look back.
  std::array<uint16_t, kBuckets> visits_{};
};

}  // namespace leitai::xiangqi
