#include "job/stats/stopped_test.h"

#include <algorithm>
#include <cmath>

#include "job/stats/elo.h"
#include "job/stats/student.h"

namespace leitai {
namespace {

// exp(exponent) times the normal distribution function at z, where neither alone may fit a double.
double ScaledNormalCdf(double exponent, double z) {
  constexpr double kFarTail = -30;
  if (z > kFarTail) return std::exp(exponent + std::log(NormalCdf(z)));
  return std::exp(exponent - z * z / 2) / (-z * std::sqrt(2 * std::numbers::pi));
}

// A Brownian motion with unit variance that left a strip `ahead` of its start, at `time`. The
// strip's other side is `behind` the start.
struct StripExit {
  // The chance of leaving on that side no later, by the method of images.
  double ChanceAt(double drift) const {
    const double speed = std::abs(drift);
    const double root = std::sqrt(time);
    const auto image = [&](double distance) {
      return ScaledNormalCdf(drift * ahead - speed * distance, (speed * time - distance) / root) +
             ScaledNormalCdf(drift * ahead + speed * distance, (-speed * time - distance) / root);
    };
    double chance = image(ahead);
    for (int k = 1;; ++k) {
      const double shift = 2 * k * (ahead + behind);
      const double nearer = image(shift - ahead);
      chance += image(shift + ahead) - nearer;
      if (!(nearer > 1e-12)) return chance;
    }
  }

  // The drift at which that chance is `chance`.
  double DriftFor(double chance) const {
    const double reach = 8 / std::sqrt(time) + 8 / std::min(ahead, behind);
    double low = -reach;
    double high = ahead / time + reach;
    for (int step = 0; step < 60; ++step) {
      const double middle = (low + high) / 2;
      (ChanceAt(middle) < chance ? low : high) = middle;
    }
    return low;
  }

  double ahead;
  double behind;
  double time;
};

}  // namespace

EloEstimate AllowForStopping(const EloEstimate& plain, const Pentanomial& counts,
                             const SprtTerms& terms) {
  const auto [mean, deviation] = PairMoments(counts);
  const double midway =
      0.5 +
      deviation *
          (terms.Separation(terms.elo0, deviation) + terms.Separation(terms.elo1, deviation)) / 2;
  const double llr = LogLikelihoodRatio(counts, terms);
  const double side = llr > 0 ? 1 : -1;
  const auto pairs = static_cast<double>(PairCount(counts));
  // The ratio is nearly proportional to this sum of scores, which stands in for it.
  const double travelled = side * pairs * (mean - midway) / deviation;
  if (plain.all_pairs_alike || travelled <= 0) return plain;
  const double other_bound = llr > 0 ? terms.lower_bound() : terms.upper_bound();
  const StripExit stop{travelled, travelled * -other_bound / llr, pairs};

  const auto score_at = [&, spread = deviation](double quantile) {
    return midway + side * spread * stop.DriftFor(side > 0 ? quantile : 1 - quantile);
  };
  const double low = score_at(0.025);
  const double median = score_at(0.5);
  const double high = score_at(0.975);
  const double nelo_per_score = kNormalizedEloScale / std::numbers::sqrt2 / deviation;
  const double chance_if_equal = stop.ChanceAt(side * (0.5 - midway) / deviation);
  EloEstimate estimate{
      .elo = EloOfScore(median),
      .nelo = nelo_per_score * (median - 0.5),
      .los = std::clamp(side > 0 ? 1 - chance_if_equal : chance_if_equal, 0.0, 1.0)};
  // The plain interval may allow for few pairs, or for openings that were played again.
  const double least = std::min(EloOfScore(low), estimate.elo - plain.elo_error);
  const double most = std::max(EloOfScore(high), estimate.elo + plain.elo_error);
  estimate.elo_min = least;
  estimate.elo_max = most;
  estimate.elo_error = std::max(estimate.elo - least, most - estimate.elo);
  estimate.nelo_error =
      std::max(plain.nelo_error, nelo_per_score * std::max(median - low, high - median));
  return estimate;
}

}  // namespace leitai
