#include "job/stats/outlier.h"

#include <cmath>
#include <numbers>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace leitai {
namespace {

constexpr double kFarAbove = 3;
constexpr double kFalseAlarms = 0.001;

double LogGamma(double x) { return boost::math::lgamma(x); }

// The logarithm of the trials' likelihood, averaged over Jeffreys's prior for their rate.
double LogMixtureLikelihood(FaultCount count) {
  return LogGamma(count.faults + 0.5) + LogGamma(count.trials - count.faults + 0.5) -
         LogGamma(count.trials + 1.0) - std::log(std::numbers::pi);
}

// The same at the one rate that fits them best, which must be neither 0 nor 1.
double LogBestLikelihood(FaultCount count) {
  return count.faults * std::log(count.rate()) +
         (count.trials - count.faults) * std::log1p(-count.rate());
}

}  // namespace

bool IsFarAbove(FaultCount own, FaultCount all) {
  return own.faults > 0 && own.rate() >= kFarAbove * (all - own).rate();
}

bool StandsOut(FaultCount own, FaultCount all, uint64_t workers, double level) {
  if (own.trials >= all.trials || !IsFarAbove(own, all)) return false;
  // If all were alike, each fault would be this worker's with the chance that a game is. A pair's
  // two games often fail together, so they count as one.
  const double share = static_cast<double>(own.trials) / all.trials;
  return boost::math::ibeta(own.faults / 2.0, (all - own).faults / 2.0 + 1, share) * workers <
         level;
}

size_t CountOutliers(std::span<const FaultCount> worst_first, FaultCount all, uint64_t machines) {
  size_t outliers = 0;
  double best = -std::log(kFalseAlarms);
  FaultCount group;
  for (size_t size = 1; size <= worst_first.size() && size < machines; ++size) {
    group = group + worst_first[size - 1];
    if (group.trials >= all.trials || !IsFarAbove(group, all)) continue;
    // If all have one rate, this ratio is below a martingale of mean 1, so by Ville's inequality it
    // ever reaches x with a chance of 1/x at most. Each size of group gets an equal part of the
    // false alarms, and each group an equal part of its size's.
    const double log_ratio =
        LogMixtureLikelihood(group) + LogMixtureLikelihood(all - group) - LogBestLikelihood(all);
    const double log_groups = std::log(machines - 1.0) + LogGamma(machines + 1.0) -
                              LogGamma(size + 1.0) - LogGamma(machines - size + 1.0);
    if (log_ratio - log_groups <= best) continue;
    best = log_ratio - log_groups;
    outliers = size;
  }
  return outliers;
}

}  // namespace leitai
