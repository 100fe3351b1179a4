// How deeply a selective search looks at what. Integers only, so that all machines agree.
#pragma once

#include <algorithm>
#include <array>

#include "engine/search/hash_table.h"
#include "engine/search/switches.h"

namespace leitai {

// What is asked of a node.
struct Window {
  bool principal() const { return beta - alpha > 1; }

  // For the position after a move, given the window as the mover sees it.
  Window Child(int child_depth, int low, int high) const {
    return {child_depth, ply + 1,          -high, -low, high - low == 1 && !expects_cutoff,
            false,       double_extensions};
  }

  int depth;
  int ply;
  int alpha;
  int beta;
  bool expects_cutoff = false;
  bool after_pass = false;
  // Those in the line that leads here.
  uint8_t double_extensions = 0;
};

// That, and what is known of the node before its moves are searched.
struct Node : Window {
  Finding known;
  // A move to leave out.
  Move excluded = kNoMove;
  bool in_check = false;
  // The evaluation is higher than two plies ago.
  bool improving = false;
  // The hash table's move captures.
  bool expects_capture = false;
  // The plies that are added for that move.
  int extension = 0;
  // All are 0 in check. The evaluation is the game's own with its correction, and the estimate is
  // that as the hash table bounds it.
  int own_evaluation = 0;
  int evaluation = 0;
  int estimate = 0;
};

// Each answer is the cautious one if its technique is off.
class Selectivity {
 public:
  explicit Selectivity(const SearchSwitches& switches) : switches_(switches) {}

  bool IsReverseFutile(const Node& node) const {
    const int half_plies = 2 * node.depth - (node.improving ? 1 : 0);
    return switches_.futility && node.depth <= kShallow &&
           node.estimate - switches_.standing_margin * half_plies / 2 >= node.beta;
  }

  bool TriesNullMove(const Node& node) const {
    return switches_.null_move && !node.after_pass && node.depth >= 2 && node.estimate >= node.beta;
  }
  int NullMoveDepth(const Node& node) const {
    const int lead = (node.estimate - node.beta) / (2 * switches_.standing_margin + 1);
    return node.depth - 1 - switches_.null_reduction - node.depth / 4 - std::min(lead, 3);
  }

  // A node with no move from an earlier depth was not important then.
  int InternalIterativeReduction(const Node& node) const {
    const bool unknown = node.known.move == kNoMove && node.ply > 0 && switches_.hash > 0;
    return switches_.reductions && unknown && node.depth >= 4 ? 1 : 0;
  }

  // In plies, for the count-th move.
  int Reduction(const Node& node, int count, int merit, bool forces = false) const {
    if (!switches_.reductions) return 0;
    int parts = Log(node.depth) * Log(count) * switches_.reduction_scale / 100 + kPly / 2;
    parts -= merit * kPly / switches_.reduction_merit;
    if (node.principal()) parts -= kPly;
    if (forces) parts -= kPly / 2;
    if (node.in_check) parts -= kPly;
    if (node.expects_cutoff) parts += kPly * 3 / 2;
    if (node.expects_capture) parts += kPly;
    if (!node.improving) parts += kPly / 2;
    return std::max(parts / kPly, 0);
  }

  bool IsPastMoveCount(const Node& node, int count) const {
    const int moves = (3 + node.depth * node.depth) * switches_.late_moves;
    return switches_.late_move_pruning && count * (node.improving ? 100 : 200) >= moves;
  }

  // For a quiet move, with `depth` plies to follow it.
  bool IsFutile(const Node& node, int depth, int alpha) const {
    return switches_.futility && depth <= kShallow &&
           node.evaluation + switches_.futility_margin * (depth + 1) <= alpha;
  }
  bool IsFutileCapture(const Node& node, int value, int alpha) const {
    return switches_.futility && !node.in_check &&
           node.evaluation + value * 5 / 4 + switches_.futility_margin <= alpha;
  }

  // For a quiet move, with `depth` plies to follow it.
  bool HasPoorHistory(const Node& node, int depth, int merit) const {
    return switches_.late_move_pruning && switches_.history_margin > 0 && depth <= 3 &&
           merit < -switches_.history_margin * node.depth;
  }

  int AllowedLoss(int depth) const { return switches_.exchange_margin * depth; }

  bool MayBeSingular(const Node& node) const {
    const Finding& known = node.known;
    return switches_.singular_extension && node.ply > 0 && node.depth >= 5 &&
           known.depth >= node.depth - 3 && known.bound >= Finding::kAtLeast &&
           !IsMate(known.score);
  }

 private:
  static constexpr int kShallow = 8;
  // Reductions are summed in these parts of a ply.
  static constexpr int kPly = 32 * 32;

  // 32 ln(n), as a sum of steps 2 / (2k - 1).
  static int Log(int n) {
    static constexpr auto kLogs = [] {
      std::array<int, 64> logs{};
      int sum = 0;
      for (int k = 2; k < 64; ++k) logs[k] = (sum += 64 * 1024 / (2 * k - 1)) / 1024 + 1;
      return logs;
    }();
    return kLogs[std::min(n, 63)];
  }

  SearchSwitches switches_;
};

}  // namespace leitai
