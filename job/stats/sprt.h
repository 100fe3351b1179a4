// The sequential probability ratio test on pairs of games. docs/sprt.md has the method.
#pragma once

#include <utility>

#include "base/status.h"
#include "job/stats/elo.h"

namespace leitai {

struct SprtTerms {
  // Says what is wrong with them, if anything. All else here needs sound terms.
  absl::Status Check() const;

  // The test fails below the one, and passes above the other.
  double lower_bound() const;
  double upper_bound() const;

  // An Elo in the test's model, in standard deviations of one pair's score.
  double Separation(double elo, double deviation) const;

  bool normalized = true;
  double elo0 = 0;
  double elo1 = 0;
  double alpha = 0;
  double beta = 0;
};

// The exact generalized log-likelihood ratio (Van den Bergh, "The generalized likelihood ratio for
// the expectation value of a multinomial distribution"). Always finite; 0 with no pairs.
double LogLikelihoodRatio(const Pentanomial& counts, const SprtTerms& terms);

// The mean and the standard deviation of a pair's score.
std::pair<double, double> PairMoments(const Pentanomial& counts);

// The standard deviation of a pair's score, from 0 to 1, that is assumed before there are counts.
// Only the logistic model's length depends on it.
inline constexpr double kDefaultPairDeviation = 0.25;
double PairDeviation(const Pentanomial& counts);

// The mean length of a test in pairs, if the true difference is `elo` in the test's model.
double ExpectedPairs(const SprtTerms& terms, double elo, double deviation);

// The mean number of further pairs, over the differences that could have given these counts.
double ExpectedPairsLeft(const SprtTerms& terms, const Pentanomial& counts);

}  // namespace leitai
