#pragma once

#include <array>
#include <vector>

#include "engine/gomoku/shape_board.h"
#include "engine/search/budget.h"

namespace leitai::gomoku {

// In the order of the `kills` setting's choices.
enum class Kills : uint8_t { kOff, kFours, kThrees };

// Finds forced wins for the side to move: by continuous fours (VCF), or by fours and open threes
// (VCT). It tries every defence, so a win that it reports is there. It may miss one.
class KillSolver {
 public:
  // `board` must outlive the solver, which leaves it as it finds it.
  explicit KillSolver(ShapeBoard& board) : board_(board) {}

  // The line, against the longest defence, to the end of the game. Empty if it finds none within
  // `max_nodes` more nodes and the budget, which is asked about all of nodes().
  std::vector<Move> Solve(Kills kills, int64_t max_nodes, const Budget& budget);

  // A hasty look for fours that each lead to the next, for the leaves of a search.
  Shortcut Glance();

  int64_t nodes() const { return nodes_; }
  // Whether the last Solve ran out of nodes or time.
  bool gave_up() const { return nodes_ >= last_node_; }

 private:
  static constexpr int kMaxLineLength = 80;

  // What the attacker may still spend.
  struct Allowance {
    int fours;
    int threes;
  };
  // A position in which that was not enough.
  struct Failure {
    uint64_t key = 0;
    Allowance allowance{};
  };

  // Each gives the plies to the win, or 0. `last` is the attacker's last move.
  int Attack(int ply, Allowance allowance, Move last);
  int Defend(int ply, Allowance allowance, Move last);
  void ListAttacks(Allowance allowance, Move last, Points& moves);
  int Record(int ply, Move move, int further_plies);
  bool MustStop();

  ShapeBoard& board_;
  const Budget* budget_ = nullptr;
  bool hasty_ = false;
  bool threes_ = false;
  // Whether a larger allowance would have tried more.
  bool cut_short_ = false;
  int64_t nodes_ = 0;
  int64_t last_node_ = 0;
  std::vector<Failure> failures_;
  std::array<std::array<Move, kMaxLineLength + 1>, kMaxLineLength + 2> lines_;
};

}  // namespace leitai::gomoku
