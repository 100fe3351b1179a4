// Logistic regression on sparse rows: expected score = 1 / (1 + exp(-slope x evaluation)).
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

namespace leitai::fit {

// How much an evaluation moves with one of the unknowns.
struct Factor {
  uint32_t unknown;
  float coefficient;
};

// One position, from the side to move.
struct Sample {
  // At the starting weights.
  float evaluation = 0;
  // What it is fitted to: 0 for a loss, 1 for a win.
  float target = 0;
  // In rising order of their unknowns, each at most once.
  std::vector<Factor> factors;
};

using Samples = std::deque<Sample>;

// An unknown is a change to a weight. Its bounds include 0.
struct Unknown {
  double lowest;
  double highest;
};

// In nats, between the expected score 1 / (1 + exp(-x)) and a target.
double CrossEntropy(double x, double target);

// The mean cross-entropy. `samples` must not be empty.
double MeanLoss(const Samples& samples, double slope, std::span<const double> changes);

// The slope of least loss with no weight changed. Nothing if higher evaluations do not go with
// better results.
std::optional<double> FitSlope(const Samples& samples);

// The changes of least loss within their bounds. Each is held toward 0 as firmly as by `prior` more
// level positions, in which it has its usual coefficient and the starting weight is right.
std::vector<double> FitChanges(const Samples& samples, double slope,
                               std::span<const Unknown> unknowns, double prior);

}  // namespace leitai::fit
