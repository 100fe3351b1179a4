// Where in a line of commits a loss lies, by Bayes' rule over noisy comparisons (Horstein,
// "Sequential transmission using noiseless feedback", 1963). docs/history.md has the method.
#pragma once

#include <span>
#include <vector>

#include "job/stats/differences.h"

namespace leitai {

// The losses that are thought possible: sizes at equal ratios, each as likely as the next.
class LossSizes {
 public:
  LossSizes(double smallest, double largest);

  double smallest() const { return sizes_.front(); }

  // Comparisons bear on a loss only through these sums.
  struct Evidence {
    // For a comparison that would show this share of the loss.
    void Add(const Estimate& loss, double share = 1) {
      sum += share * loss.value / loss.variance;
      weight += share * share / loss.variance;
    }
    // Of a loss of this size against none.
    double LogLikelihoodRatio(double size) const { return size * (sum - size * weight / 2); }

    double sum = 0;
    double weight = 0;
  };

  struct Fit {
    // Of a loss of any size against none.
    double log_bayes_factor = 0;
    double mean_size = 0;
  };
  Fit Weigh(const Evidence& evidence) const;

 private:
  std::vector<double> sizes_;
};

// Each vector has an entry for every commit.
struct LossBelief {
  // The chance that it made the whole loss.
  std::vector<double> culprit;
  // Its expected share of the loss, which a slide adds to.
  std::vector<double> share;
  // The chance that the loss is spread evenly over a run of commits, and the likeliest such run:
  // those after `slide_from`, up to `slide_to`.
  double slide = 0;
  int slide_from = 0;
  int slide_to = 0;
  // The expected loss if it is that slide, and if it is one commit's.
  double slide_size = 0;
  double size = 0;
};

// Given that there is a loss among the commits after `from`, up to `to`. Each difference is what a
// later commit lost against an earlier one; those that reach outside are passed over. At least one
// of these commits must be `suspected`.
LossBelief LocateLoss(int from, int to, const std::vector<bool>& suspected,
                      std::span<const Difference> losses, const LossSizes& sizes);

}  // namespace leitai
