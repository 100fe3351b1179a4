// Ratings of several engines on one scale. docs/statistics.md has the method.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/stats/elo.h"

namespace leitai {

// All the games between two engines, from `engine`'s side. Clusters with the same index in
// different pairings share their openings too.
struct PairingResults {
  int engine = 0;
  int opponent = 0;
  std::vector<Cluster> clusters;
};

struct Rating {
  // When a group of engines scored all or nothing against the rest, the games give no finite
  // answer. `elo` then rests on a prior, and the truth may be higher, lower, or either.
  enum class Bound : uint8_t { kNone, kLower, kUpper, kBoth };

  double elo = 0;
  // Absent for a bound, and where the games show no spread to estimate it from.
  std::optional<double> error;
  Bound bound = Bound::kNone;
};

// The maximum-likelihood ratings, with `anchor` at 0 or else the mean. Empty unless games connect
// all the engines.
std::vector<Rating> FitRatings(int engines, const std::vector<PairingResults>& pairings,
                               std::optional<int> anchor = std::nullopt);

}  // namespace leitai
