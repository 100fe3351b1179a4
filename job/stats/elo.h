// The Elo difference between two engines. docs/statistics.md has the formulas.
#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>

namespace leitai {

// Pairs of games in which the first engine scored 0, 1/2, 1, 1 1/2 and 2.
using Pentanomial = std::array<int64_t, 5>;

int64_t PairCount(const Pentanomial& counts);

// The counts with each zero replaced by 0.001, as fishtest has them.
std::array<double, 5> SmoothedCounts(const Pentanomial& counts);

// Normalized Elo is this times (score - 1/2) / (the deviation of a game's score).
inline constexpr double kNormalizedEloScale = 800 / std::numbers::ln10;

// The games of one pairing that are not independent of each other, because they share an opening.
struct Cluster {
  int64_t games = 0;
  int64_t half_points = 0;
};

// Independent openings may share a cluster too, which costs little precision and bounds their
// number.
inline constexpr uint64_t kMaxClusters = 1024;

struct EloEstimate {
  double elo = 0;
  double elo_error = 0;
  double nelo = 0;
  double nelo_error = 0;
  double los = 0;
  // If every pair had the same score, the figures above are artefacts, and the 95% bounds below are
  // all that is known.
  bool all_pairs_alike = false;
  // Also the ends of a stopped test's interval, which is not symmetric.
  std::optional<double> elo_min;
  std::optional<double> elo_max;
};

// With fewer games than this, the observed spread is too unsure to stand alone.
inline constexpr int64_t kEnoughGames = 60;

// The spread of few samples is taken together with this many more of the widest spread there is.
inline constexpr double kAssumedSamples = 2;

// Needs at least one pair. With `clusters`, which must hold the same games, the intervals allow for
// openings that were played more than once; they never get narrower by it.
EloEstimate EstimateElo(const Pentanomial& counts, std::span<const Cluster> clusters = {});

double ExpectedScore(double elo);
// The inverse, with the score kept `margin` away from 0 and 1.
inline constexpr double kScoreMargin = 0.001;
double EloOfScore(double score, double margin = kScoreMargin);

}  // namespace leitai
