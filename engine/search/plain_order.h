#pragma once

#include <algorithm>
#include <array>
#include <bit>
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
      // In locals, or every store to `ranks_` would make the compiler load them again.
      const size_t count = moves_.size();
      int64_t highest = 0;
      for (size_t i = 0; i < count; ++i) {
        int64_t priority = order.history_[tree.Index(moves_[i])];
        if (const int value = tree.CapturedValue(moves_[i]);
            value != 0 && switches.captures_first) {
          priority += value * order.root_weight_ / switches.capture_divisor;
        }
        ranks_[i] = Rank(priority, i);
        highest = std::max(highest, ranks_[i]);
      }
      first_place_ = PlaceOf(highest);
      if (first == kNoMove) return;
      const size_t place = std::ranges::find(moves_, first) - moves_.begin();
      if (place < count) first_place_ = place;
    }

    // Sorts one step at a time, since most nodes cut off after a move or two.
    Move Next() {
      if (next_ == moves_.size()) return kNoMove;
      const size_t best = next_ == 0 ? first_place_ : PlaceOf(HighestRankLeft());
      std::swap(moves_[next_], moves_[best]);
      ranks_[best] = ranks_[next_] - static_cast<int64_t>(best - next_);
      return moves_[next_++];
    }

    void NoteCutoff(Move move, int depth) {
      if (order_.switches_.history) order_.history_[tree_.Index(move)] += DepthWeight(depth);
    }

   private:
    static constexpr int64_t kPlaces = std::bit_ceil(Tree::Moves::kMaxMoves);

    // Of equal priorities, the earlier place ranks higher.
    static int64_t Rank(int64_t priority, size_t place) {
      return priority * kPlaces + (kPlaces - 1 - static_cast<int64_t>(place));
    }

    static size_t PlaceOf(int64_t rank) { return ~rank & (kPlaces - 1); }

    int64_t HighestRankLeft() const {
      int64_t highest = 0;
      for (size_t i = next_; i < moves_.size(); ++i) highest = std::max(highest, ranks_[i]);
      return highest;
    }

    PlainOrder& order_;
    Tree& tree_;
    typename Tree::Moves moves_;
    std::array<int64_t, Tree::Moves::kMaxMoves> ranks_;
    size_t first_place_ = 0;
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
