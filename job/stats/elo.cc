#include "job/stats/elo.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "job/stats/student.h"

namespace leitai {
namespace {

int64_t UsedClusters(std::span<const Cluster> clusters) {
  return std::ranges::count_if(clusters, [](const Cluster& cluster) { return cluster.games > 0; });
}

// The standard error of the mean score from the spread between clusters, stretched so that kZ95
// times it is Student's interval (Cameron and Miller, "A practitioner's guide to cluster-robust
// inference", 2015).
double ClusteredError(std::span<const Cluster> clusters) {
  const auto used = static_cast<double>(UsedClusters(clusters));
  if (used < 2) return 0;
  double games = 0;
  double points = 0;
  for (const Cluster& cluster : clusters) {
    games += cluster.games;
    points += cluster.half_points / 2.0;
  }
  double squares = 0;
  for (const Cluster& cluster : clusters) {
    squares += std::pow(cluster.half_points / 2.0 - cluster.games * points / games, 2);
  }
  return std::sqrt(squares * used / (used - 1)) / games * StudentT95(used - 1) / kZ95;
}

// After n alike samples, the share that could differ is below 1 - 0.05^(1/n), with 95% confidence.
void BoundAlikePairs(double score, int64_t samples, EloEstimate& estimate) {
  const double alike = std::pow(0.05, 1.0 / samples);
  estimate.all_pairs_alike = true;
  if (score > 0) estimate.elo_min = EloOfScore(score * alike);
  if (score < 1) estimate.elo_max = EloOfScore(score * alike + 1 - alike);
}

// Wilson's interval, for a score whose variance is `dispersion` times the most that its mean
// allows. It lies unevenly about the estimate, so each error becomes the distance to its farther
// end.
void WidenForFewSamples(double mean, double variance, double samples, EloEstimate& estimate) {
  const double dispersion =
      std::min(1.0, (kAssumedSamples + samples * variance / (mean * (1 - mean))) /
                        (kAssumedSamples + samples - 1));
  const double t = StudentT95(samples - 1 + 2 * kAssumedSamples);
  const double pull = t * t * dispersion / samples;
  const double centre = (mean + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull);
  for (const double end : {centre - reach, centre + reach}) {
    estimate.elo_error = std::max(estimate.elo_error, std::abs(EloOfScore(end) - estimate.elo));
    for (const double spread : {variance, dispersion * end * (1 - end)}) {
      const double nelo = kNormalizedEloScale * (end - 0.5) / std::sqrt(2 * spread);
      estimate.nelo_error = std::max(estimate.nelo_error, std::abs(nelo - estimate.nelo));
    }
  }
  const double los = NormalCdf((mean - 0.5) / std::sqrt(dispersion / 4 / samples) * kZ95 / t);
  if (std::abs(los - 0.5) < std::abs(estimate.los - 0.5)) estimate.los = los;
}

}  // namespace

int64_t PairCount(const Pentanomial& counts) {
  return std::accumulate(counts.begin(), counts.end(), int64_t{0});
}

std::array<double, 5> SmoothedCounts(const Pentanomial& counts) {
  std::array<double, 5> smoothed{};
  std::ranges::transform(counts, smoothed.begin(), [](int64_t n) { return n == 0 ? 0.001 : n; });
  return smoothed;
}

double ExpectedScore(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

double EloOfScore(double score, double margin) {
  return 400 * std::log10(1 / (1 / std::clamp(score, margin, 1 - margin) - 1));
}

EloEstimate EstimateElo(const Pentanomial& counts, std::span<const Cluster> clusters) {
  const std::array<double, 5> smoothed = SmoothedCounts(counts);
  const double pairs = std::accumulate(smoothed.begin(), smoothed.end(), 0.0);
  const auto moment = [&](double about, int power) {
    double sum = 0;
    for (int i = 0; i < 5; ++i) sum += smoothed[i] / pairs * std::pow(i / 4.0 - about, power);
    return sum;
  };
  const double mean = moment(0, 1);
  const double variance = moment(mean, 2);
  const double plain_error = std::sqrt(variance / pairs);
  int64_t games = clusters.empty() ? 2 * PairCount(counts) : 0;
  for (const Cluster& cluster : clusters) games += cluster.games;
  const double error =
      games < kEnoughGames ? plain_error : std::max(plain_error, ClusteredError(clusters));

  // The delta method, for a ratio whose denominator is estimated too.
  const double t = (mean - 0.5) / std::sqrt(variance);
  const double t_variance =
      std::max(0.0, 1 - t * moment(mean, 3) / std::pow(variance, 1.5) +
                        t * t * (moment(mean, 4) / variance / variance - 1) / 4);
  const auto* most = std::ranges::max_element(counts);
  const bool are_alike = *most == PairCount(counts);
  // The usual margin would squeeze the interval of a nearly perfect score to nothing.
  const double edge = std::min(mean, 1 - mean);
  const double margin = are_alike ? kScoreMargin : std::min(kScoreMargin, 250 * edge * edge);
  EloEstimate estimate{
      .elo = EloOfScore(mean, margin),
      .elo_error =
          (EloOfScore(mean + kZ95 * error, margin) - EloOfScore(mean - kZ95 * error, margin)) / 2,
      .nelo = kNormalizedEloScale * t / std::numbers::sqrt2,
      .nelo_error =
          kNormalizedEloScale * kZ95 * std::sqrt(t_variance / (2 * pairs)) * error / plain_error,
      .los = NormalCdf((mean - 0.5) / error)};
  if (games < kEnoughGames) {
    const int64_t samples = clusters.empty() ? PairCount(counts) : UsedClusters(clusters);
    WidenForFewSamples(mean, variance, static_cast<double>(samples), estimate);
  }
  if (are_alike) {
    BoundAlikePairs((most - counts.begin()) / 4.0,
                    clusters.empty() ? *most : UsedClusters(clusters), estimate);
  }
  return estimate;
}

}  // namespace leitai
