// Which players the games let one compare.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "job/stats/ratings.h"

namespace leitai {

// Groups of players, within each of which a chain of arrows leads from anyone to anyone.
class PlayerGroups {
 public:
  using Arrow = std::pair<int, int>;

  PlayerGroups(int players, std::vector<Arrow> arrows);

  bool Together(int one, int other) const { return groups_[one] == groups_[other]; }
  int SizeOf(int player) const { return sizes_[groups_[player]]; }
  // The first player of a largest group.
  int Largest() const;

  // Where an arrow means "scored against": how each player stands to the anchor's group, or else
  // to the one largest.
  std::vector<Rating::Bound> Bounds(std::optional<int> anchor) const;

 private:
  // By group, whether arrows lead to it from the reference's group, or with none from any other.
  std::vector<bool> Reached(std::optional<int> reference, bool backwards) const;

  std::vector<Arrow> arrows_;
  std::vector<int> groups_;
  std::vector<int> sizes_;
};

}  // namespace leitai
