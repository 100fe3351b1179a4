// Turns limits into depths and windows for AlphaBeta, and its scores into a Thought.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "engine/game/engine.h"
#include "engine/search/alpha_beta.h"
#include "engine/search/budget.h"

namespace leitai {

// With a SelectiveTree, the hash table and the histories carry over from one Run to the next, until
// Clear. With a plain one, nothing does.
template <SearchTree Tree>
class Search {
 public:
  explicit Search(const SearchSwitches& switches) : switches_(switches), alpha_beta_(switches) {}

  void Clear() { alpha_beta_.Clear(); }

  // With only a depth and no `deepening`, searches straight to it. Otherwise deepens ply by ply,
  // and always finishes depth 1. Leaves `tree` as it was.
  Thought Run(Tree& tree, const Limits& limits, const SearchControl& control,
              const Spent& spent = {}) {
    const Budget budget(limits, control, switches_.time_management, spent.start);
    alpha_beta_.Begin(tree, budget, spent.nodes);
    const bool forced = limits.timed() && HasOneMove(tree);
    const int last = std::min(limits.depth.value_or(kMaxDepth), kMaxDepth);
    const bool deepens = switches_.deepening || !limits.depth || limits.nodes || limits.timed();
    Thought thought;
    Doubt doubt;
    for (int depth = deepens ? std::min(1, last) : last; depth <= last; ++depth) {
      const int score = SearchDepth(depth, thought);
      if (alpha_beta_.stopped()) break;
      thought.figures = Conclude(depth, score);
      if (control.on_depth) control.on_depth(thought);
      doubt.Note(thought);
      if (forced || IsProven(thought) || !budget.AllowsAnotherDepth(doubt)) break;
    }
    thought.figures.nodes = alpha_beta_.nodes();
    return thought;
  }

 private:
  // A selective search may have passed over a shorter mate, and then would never get to the end.
  static bool IsProven(const Thought& thought) {
    const Figures& figures = thought.figures;
    if (!figures.mate) return false;
    return !SelectiveTree<Tree> || !thought.move || *figures.depth >= 2 * std::abs(*figures.mate);
  }

  // Widens the window until the score falls inside it. Keeps the best move in `thought`.
  int SearchDepth(int depth, Thought& thought) {
    const int guess = thought.figures.score.value_or(0);
    const bool aspires = switches_.aspiration && thought.figures.depth >= 4 && !IsMate(guess);
    int width = aspires ? switches_.aspiration_window : 2 * kInfinity;
    int alpha = std::max(guess - width, -kInfinity);
    int beta = std::min(guess + width, kInfinity);
    while (true) {
      const int score = alpha_beta_.SearchRoot(depth, alpha, beta, thought.move.value_or(kNoMove));
      // The best move so far goes first, so one that displaced it is better, even in a depth that
      // was cut short.
      if (const std::span<const Move> line = alpha_beta_.line(); !line.empty()) {
        thought.pv.assign(line.begin(), line.end());
        thought.move = line.front();
      }
      if (alpha_beta_.stopped() || (score > alpha && score < beta)) return score;
      width *= 2;
      if (score <= alpha) alpha = std::max(score - width, -kInfinity);
      if (score >= beta) beta = std::min(score + width, kInfinity);
    }
  }

  Figures Conclude(int depth, int score) const {
    Figures figures{.depth = depth, .score = score, .nodes = alpha_beta_.nodes()};
    if (IsMate(score)) figures.SetMate(score > 0 ? kMateScore - score : -kMateScore - score);
    return figures;
  }

  SearchSwitches switches_;
  AlphaBeta<Tree> alpha_beta_;
};

}  // namespace leitai
