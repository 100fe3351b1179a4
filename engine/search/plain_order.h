#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "engine/search/switches.h"
#include "engine/search/tree.h"

namespace leitai {

// The move order of the `classic` engines: one priority for each move, from what it captures and
// how often it has cut off in this search.
template <SearchTree Tree>
class PlainOrder {
 public:
  explicit PlainOrder(const SearchSwitches& switches)
      : switches_(switches), history_(Tree::kMoveIndexes) {}

  void Clear() {}
  void NewSearch() { std::ranges::fill(history_, 0); }
  void NewDepth(int root_depth) { root_weight_ = DepthWeight(root_depth); }

  // Hands out the moves of one node.
  class Picker {
   public:
    Picker(PlainOrder& order, Tree& tree, int /*ply*/, Move first) : order_(order), tree_(tree) {
      tree.Generate(moves_);
      const SearchSwitches& switches = order.switches_;
      for (size_t i = 0; i < moves_.size(); ++i) {
        priorities_[i] = order.history_[tree.Index(moves_[i])];
        if (const int value = switches.captures_first ? tree.CapturedValue(moves_[i]) : 0) {
          priorities_[i] += value * order.root_weight_ / switches.capture_divisor;
        }
        if (moves_[i] == first) priorities_[i] = INT64_MAX;
      }
    }

    // Sorts one step at a time, since most nodes cut off after a move or two.
    Move Next() {
      if (next_ == moves_.size()) return kNoMove;
      size_t best = next_;
      int64_t highest = priorities_[next_];
      for (size_t i = next_ + 1; i < moves_.size(); ++i) {
        if (priorities_[i] > highest) {
          highest = priorities_[i];
          best = i;
        }
      }
      std::swap(moves_[next_], moves_[best]);
      priorities_[best] = priorities_[next_];
      return moves_[next_++];
    }

    void NoteCutoff(Move move, int depth) {
      if (order_.switches_.history) order_.history_[tree_.Index(move)] += DepthWeight(depth);
    }

   private:
    PlainOrder& order_;
    Tree& tree_;
    typename Tree::Moves moves_;
    std::array<int64_t, Tree::Moves::kMostMoves> priorities_;
    size_t next_ = 0;
  };

 private:
  // 2^depth, as far as sums of such terms fit.
  static int64_t DepthWeight(int depth) { return int64_t{1} << std::min(depth, 32); }

  SearchSwitches switches_;
  std::vector<int64_t> history_;
  int64_t root_weight_ = 0;
};

}  // namespace leitai
