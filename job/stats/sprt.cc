#include "job/stats/sprt.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace leitai {
namespace {

using Five = std::array<double, 5>;

// There is no distribution with a normalized Elo beyond 231.6.
constexpr double kMaxNormalizedElo = 100;
constexpr double kMaxLogisticElo = 1000;
constexpr double kMinEloGap = 0.01;

double PairScore(int index) { return index / 4.0; }

std::pair<double, double> MeanAndDeviation(const Five& shares) {
  double mean = 0;
  double variance = 0;
  for (int i = 0; i < 5; ++i) mean += shares[i] * PairScore(i);
  for (int i = 0; i < 5; ++i) variance += shares[i] * (PairScore(i) - mean) * (PairScore(i) - mean);
  return {mean, std::sqrt(variance)};
}

Five SharesOf(const Pentanomial& counts) {
  Five shares = SmoothedCounts(counts);
  const double pairs = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= pairs;
  return shares;
}

// The likeliest distribution, given shares q, under which g has mean 0: p = q / (1 + lambda g).
//
// The root can lie within rounding of an end of its range, where 1 + lambda g would lose all its
// digits. So the unknown is that smallest divisor itself, which lies between its q and 1.
Five Tilt(const Five& q, const Five& g) {
  const double mean = std::inner_product(q.begin(), q.end(), g.begin(), 0.0);
  const auto edge =
      (mean > 0 ? std::ranges::min_element(g) : std::ranges::max_element(g)) - g.begin();
  Five ratio{};
  for (int i = 0; i < 5; ++i) ratio[i] = g[i] / g[edge];
  const auto divisor = [&](int i, double least) { return 1 - ratio[i] + least * ratio[i]; };
  double low = q[edge];
  double high = 1;
  double least = 1;
  // Newton's method, and halving whenever that leaves the bracket.
  for (int step = 0; step < 200; ++step) {
    double value = 0;
    double slope = 0;
    for (int i = 0; i < 5; ++i) {
      const double term = ratio[i] / divisor(i, least);
      value += q[i] * term;
      slope -= q[i] * term * term;
    }
    (value > 0 ? low : high) = least;
    const double next = least - value / slope;
    if (std::abs(next - least) <= 1e-15 * least || high - low <= 1e-15 * least) break;
    least = next > low && next < high ? next : std::sqrt(low * high);
  }
  Five p{};
  for (int i = 0; i < 5; ++i) p[i] = q[i] / divisor(i, least);
  return p;
}

Five LikeliestLogistic(const Five& q, double elo) {
  Five g{};
  for (int i = 0; i < 5; ++i) g[i] = PairScore(i) - ExpectedScore(elo);
  return Tilt(q, g);
}

// The constraint depends on the answer, so it is found by iteration.
Five LikeliestNormalized(const Five& q, double elo) {
  const double t = std::numbers::sqrt2 * elo / kNormalizedEloScale;
  Five p = {0.2, 0.2, 0.2, 0.2, 0.2};
  for (int round = 0; round < 200; ++round) {
    const auto [mean, deviation] = MeanAndDeviation(p);
    Five g{};
    for (int i = 0; i < 5; ++i) {
      const double distance = (PairScore(i) - mean) / deviation;
      g[i] = PairScore(i) - 0.5 - t * deviation / 2 * (1 + distance * distance);
    }
    if (std::ranges::min(g) >= 0 || std::ranges::max(g) <= 0) break;
    const Five before = std::exchange(p, Tilt(q, g));
    if (std::ranges::equal(before, p,
                           [](double a, double b) { return std::abs(a - b) <= 1e-12 * b; }))
      break;
  }
  return p;
}

// The mean time for a Brownian motion from `llr` to reach a bound (Wald, "Sequential Analysis").
double MeanStoppingTime(const SprtTerms& terms, double llr, double drift, double variance) {
  const double down = llr - terms.lower_bound();
  const double up = terms.upper_bound() - llr;
  if (down <= 0 || up <= 0) return 0;
  const double rate = 2 * std::abs(drift) / variance;
  if (rate * (down + up) < 1e-6) return down * up / variance;
  const double ahead = drift > 0 ? up : down;
  const double behind = drift > 0 ? down : up;
  const double reaches_ahead = std::expm1(-rate * behind) / std::expm1(-rate * (down + up));
  return (ahead * reaches_ahead - behind * (1 - reaches_ahead)) / std::abs(drift);
}

}  // namespace

absl::Status SprtTerms::Check() const {
  const double most = normalized ? kMaxNormalizedElo : kMaxLogisticElo;
  if (!(std::abs(elo0) <= most && std::abs(elo1) <= most)) {
    return BadInput("{} bounds must be within ±{}", normalized ? "normalized" : "logistic", most);
  }
  if (elo1 - elo0 < kMinEloGap) return BadInput("elo1 ({}) must be above elo0 ({})", elo1, elo0);
  const auto is_chance = [](double chance) { return chance >= 1e-9 && chance < 0.5; };
  if (!is_chance(alpha) || !is_chance(beta))
    return BadInput("alpha and beta must be above 0 and below 0.5");
  return absl::OkStatus();
}

double SprtTerms::lower_bound() const { return std::log(beta / (1 - alpha)); }
double SprtTerms::upper_bound() const { return std::log((1 - beta) / alpha); }

double SprtTerms::Separation(double elo, double deviation) const {
  return normalized ? std::numbers::sqrt2 * elo / kNormalizedEloScale
                    : (ExpectedScore(elo) - 0.5) / deviation;
}

std::pair<double, double> PairMoments(const Pentanomial& counts) {
  return MeanAndDeviation(SharesOf(counts));
}

double LogLikelihoodRatio(const Pentanomial& counts, const SprtTerms& terms) {
  if (PairCount(counts) == 0) return 0;
  const Five smoothed = SmoothedCounts(counts);
  const auto likeliest = terms.normalized ? LikeliestNormalized : LikeliestLogistic;
  const Five under0 = likeliest(SharesOf(counts), terms.elo0);
  const Five under1 = likeliest(SharesOf(counts), terms.elo1);
  double llr = 0;
  for (int i = 0; i < 5; ++i) llr += smoothed[i] * std::log(under1[i] / under0[i]);
  return llr;
}

double PairDeviation(const Pentanomial& counts) {
  constexpr int64_t kEnoughPairs = 10;
  return PairCount(counts) < kEnoughPairs ? kDefaultPairDeviation : PairMoments(counts).second;
}

double ExpectedPairs(const SprtTerms& terms, double elo, double deviation) {
  const double low = terms.Separation(terms.elo0, deviation);
  const double high = terms.Separation(terms.elo1, deviation);
  const double drift = (high - low) * (terms.Separation(elo, deviation) - (low + high) / 2);
  return MeanStoppingTime(terms, 0, drift, (high - low) * (high - low));
}

double ExpectedPairsLeft(const SprtTerms& terms, const Pentanomial& counts) {
  const double deviation = PairDeviation(counts);
  const double gap =
      terms.Separation(terms.elo1, deviation) - terms.Separation(terms.elo0, deviation);
  const double llr = LogLikelihoodRatio(counts, terms);
  const auto pairs = static_cast<double>(std::max<int64_t>(PairCount(counts), 1));
  // The drift so far is mostly luck at first. So each drift is weighed by its likelihood, and by a
  // Cauchy prior: most changes are near the bounds, and a few are far from them.
  constexpr int kSteps = 300;
  constexpr double kMostErrors = 5;
  double sum = 0;
  double weights = 0;
  for (int step = -kSteps; step <= kSteps; ++step) {
    const double errors = kMostErrors * step / kSteps;
    const double drift = llr / pairs + errors * gap / std::sqrt(pairs);
    const double gaps = drift / (gap * gap);
    const double weight = std::exp(-errors * errors / 2) / (1 + gaps * gaps);
    sum += weight * MeanStoppingTime(terms, llr, drift, gap * gap);
    weights += weight;
  }
  return sum / weights;
}

}  // namespace leitai
