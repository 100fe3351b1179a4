// The one alpha-beta search, for every game.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdlib>
#include <optional>
#include <vector>

#include "engine/game/engine.h"
#include "engine/search/budget.h"

namespace leitai {

// What the search needs of a game.
template <typename Tree>
concept SearchTree = requires(Tree tree, typename Tree::Moves moves, Move move) {
  { tree.turn() } -> std::same_as<Side>;
  // The moves to try. A side that has none has lost.
  tree.Generate(moves);
  tree.Make(move);
  tree.Undo();
  // Whether the last move ended the game.
  { tree.Verdict() } -> std::same_as<Result>;
  // For the side to move.
  { tree.Evaluate() } -> std::same_as<int>;
  { tree.CapturedValue(move) } -> std::same_as<int>;
  // Tells moves apart, and is below kMoveIndexes.
  { Tree::Index(move) } -> std::same_as<int>;
  { Tree::kMoveIndexes } -> std::convertible_to<int>;
};

// Each technique is a switch. Those here change the order of moves, and never the score.
struct SearchSwitches {
  // Orders by the captured value x 2^(root depth) / capture_divisor.
  bool captures_first = false;
  int capture_divisor = 1;
  // Adds a score for each move that grows by 2^depth when the move cuts off.
  bool history = false;
};

// A node is a position visited, the root and the leaves included. Nothing carries over from one
// Run to the next.
template <SearchTree Tree>
class Search {
 public:
  explicit Search(const SearchSwitches& switches)
      : switches_(switches), history_(Tree::kMoveIndexes) {}

  // With only a depth, searches straight to it. Otherwise deepens ply by ply, and always finishes
  // depth 1. Leaves `tree` as it was.
  Thought Run(Tree& tree, const Limits& limits, const Oversight& oversight) {
    const Budget budget(limits, oversight);
    tree_ = &tree;
    budget_ = &budget;
    nodes_ = next_check_ = 0;
    stopped_ = false;
    previous_best_.reset();
    std::ranges::fill(history_, 0);

    const int last = std::min(limits.depth.value_or(kMaxDepth), kMaxDepth);
    const bool deepens = !limits.depth || limits.nodes || limits.timed();
    Thought thought;
    for (root_depth_ = deepens ? std::min(1, last) : last; root_depth_ <= last; ++root_depth_) {
      const int score = AlphaBeta(root_depth_, 0, -kInfinity, kInfinity);
      // The last depth's best move goes first, so one that displaced it is better, even in a
      // depth that was cut short.
      if (!stopped_ || line_lengths_[0] > 0) Record(thought);
      if (stopped_) break;
      thought.figures = Conclude(score);
      if (oversight.on_depth) oversight.on_depth(thought);
      const bool forced = limits.timed() && root_moves_ == 1;
      if (thought.figures.mate || forced || !budget.AllowsAnotherDepth()) break;
      previous_best_ = thought.move;
    }
    thought.figures.nodes = nodes_;
    return thought;
  }

 private:
  using Moves = typename Tree::Moves;
  using Priorities = std::array<int64_t, Moves::kMostMoves>;

  static constexpr int kInfinity = kMateScore + 1;

  // 2^depth, as far as sums of such terms fit.
  static int64_t DepthWeight(int depth) { return int64_t{1} << std::min(depth, 32); }

  int AlphaBeta(int depth, int ply, int alpha, int beta) {
    line_lengths_[ply] = 0;
    if (nodes_ >= next_check_ && MustStop()) return 0;
    ++nodes_;
    if (const Result result = ply > 0 ? tree_->Verdict() : Result::kOngoing;
        result != Result::kOngoing) {
      return (HalfPoints(result, tree_->turn()) - 1) * (kMateScore - ply);
    }
    if (depth == 0) return std::clamp(tree_->Evaluate(), -kMaxEvaluation, kMaxEvaluation);
    return SearchMoves(depth, ply, alpha, beta);
  }

  int SearchMoves(int depth, int ply, int alpha, int beta) {
    Moves moves;
    tree_->Generate(moves);
    if (ply == 0) root_moves_ = moves.size();
    if (moves.empty()) return ply - kMateScore;
    Priorities priorities;
    Prioritize(moves, ply, priorities);
    for (size_t i = 0; i < moves.size(); ++i) {
      const Move move = BringForwardBest(moves, priorities, i);
      tree_->Make(move);
      const int score = -AlphaBeta(depth - 1, ply + 1, -beta, -alpha);
      tree_->Undo();
      if (stopped_) return 0;
      if (score >= beta) {
        if (switches_.history) history_[Tree::Index(move)] += DepthWeight(depth);
        return score;
      }
      if (score > alpha) {
        alpha = score;
        ExtendLine(ply, move);
      }
    }
    return alpha;
  }

  void Prioritize(const Moves& moves, int ply, Priorities& priorities) const {
    for (size_t i = 0; i < moves.size(); ++i) {
      priorities[i] = history_[Tree::Index(moves[i])];
      if (const int value = switches_.captures_first ? tree_->CapturedValue(moves[i]) : 0) {
        priorities[i] += value * DepthWeight(root_depth_) / switches_.capture_divisor;
      }
      if (ply == 0 && moves[i] == previous_best_) priorities[i] = INT64_MAX;
    }
  }

  // Sorts one step at a time, since most nodes cut off after a move or two.
  static Move BringForwardBest(Moves& moves, Priorities& priorities, size_t next) {
    size_t best = next;
    int64_t highest = priorities[next];
    for (size_t i = next + 1; i < moves.size(); ++i) {
      if (priorities[i] > highest) {
        highest = priorities[i];
        best = i;
      }
    }
    std::swap(moves[next], moves[best]);
    std::swap(priorities[next], priorities[best]);
    return moves[next];
  }

  void ExtendLine(int ply, Move move) {
    lines_[ply][0] = move;
    std::copy_n(lines_[ply + 1].begin(), line_lengths_[ply + 1], lines_[ply].begin() + 1);
    line_lengths_[ply] = line_lengths_[ply + 1] + 1;
  }

  bool MustStop() {
    next_check_ = budget_->NextCheck(nodes_);
    stopped_ = root_depth_ > 1 && budget_->Exhausted(nodes_);
    return stopped_;
  }

  void Record(Thought& thought) const {
    thought.pv.assign(lines_[0].begin(), lines_[0].begin() + line_lengths_[0]);
    if (!thought.pv.empty()) thought.move = thought.pv.front();
  }

  Figures Conclude(int score) const {
    Figures figures{.depth = root_depth_, .score = score, .nodes = nodes_};
    if (std::abs(score) > kMaxEvaluation) {
      figures.SetMate(score > 0 ? kMateScore - score : -kMateScore - score);
    }
    return figures;
  }

  SearchSwitches switches_;
  std::vector<int64_t> history_;
  // The best line found from each ply.
  std::array<std::array<Move, kMaxDepth + 1>, kMaxDepth + 2> lines_{};
  std::array<int, kMaxDepth + 2> line_lengths_{};

  Tree* tree_ = nullptr;
  const Budget* budget_ = nullptr;
  std::optional<Move> previous_best_;
  int root_depth_ = 0;
  size_t root_moves_ = 0;
  int64_t nodes_ = 0;
  int64_t next_check_ = 0;
  bool stopped_ = false;
};

}  // namespace leitai
