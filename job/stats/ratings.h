// Ratings of several engines on one scale. docs/statistics.md has the method.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "job/stats/elo.h"

namespace leitai {

// All the games between two engines, from `engine`'s side.
struct PairingResults {
  int engine = 0;
  int opponent = 0;
  std::vector<Cluster> clusters;
  // One for each cluster; if empty, they count from 0. Clusters with the same number in different
  // pairings share their openings too.
  std::vector<int> cluster_numbers;
  // More than a pair's two if openings were played again.
  double games_per_opening = 2;
  // For tests that stopped at a verdict: the standard deviation of each one's points, added if it
  // passed and taken off if it failed.
  double stopping_lean = 0;
};

struct Rating {
  // When a group of engines scored all or nothing against the rest, the games give no finite
  // answer. `elo` then rests on a prior, and the truth may be higher, lower, or either.
  enum class Bound : uint8_t { kNone, kLower, kUpper, kBoth };

  double elo = 0;
  // For a bound, it holds only on the side that the games do limit.
  double error = 0;
  Bound bound = Bound::kNone;
};

// The maximum-likelihood ratings, with `anchor` at 0 or else the mean. Only engines that games
// connect can be compared, so those outside the anchor's group, or else the largest, have none.
std::vector<std::optional<Rating>> FitRatings(int engines,
                                              const std::vector<PairingResults>& pairings,
                                              std::optional<int> anchor = std::nullopt);

}  // namespace leitai
