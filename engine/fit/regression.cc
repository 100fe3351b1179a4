#include "engine/fit/regression.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

namespace leitai::fit {
namespace {

constexpr int kMaxSteps = 30;
constexpr int kMaxHalvings = 20;
// A step that lowers the mean loss by less is the last.
constexpr double kMinGain = 1e-7;

double Logistic(double x) { return 1 / (1 + std::exp(-x)); }

double Evaluation(const Sample& sample, std::span<const double> changes) {
  double sum = sample.evaluation;
  for (const Factor& factor : sample.factors) sum += factor.coefficient * changes[factor.unknown];
  return sum;
}

// Newton's method, with the unknowns that press against a bound left out of each step (Bertsekas,
// "Projected Newton methods for optimization problems with simple constraints", 1982).
class Solver {
 public:
  Solver(const Samples& samples, double slope, std::span<const Unknown> unknowns, double prior)
      : samples_(samples), slope_(slope), unknowns_(unknowns), stiffness_(unknowns.size()) {
    std::vector<double> uses(unknowns.size());
    for (const Sample& sample : samples) {
      for (const Factor& factor : sample.factors) {
        stiffness_[factor.unknown] += factor.coefficient * factor.coefficient;
        ++uses[factor.unknown];
      }
    }
    // A level position has a variance of 1/4. Some stiffness keeps redundant weights solvable.
    for (size_t i = 0; i < uses.size(); ++i) {
      const double mean_square = uses[i] > 0 ? stiffness_[i] / uses[i] : 1;
      stiffness_[i] = std::max(prior, 1e-3) / 4 * slope * slope * mean_square;
    }
  }

  std::vector<double> Solve() const {
    std::vector<double> changes(unknowns_.size());
    double cost = Cost(changes);
    for (int step = 0; step < kMaxSteps; ++step) {
      const double before = cost;
      Descend(NewtonStep(changes), changes, cost);
      if (before - cost < kMinGain) break;
    }
    return changes;
  }

 private:
  double Cost(const std::vector<double>& changes) const {
    double penalty = 0;
    for (size_t i = 0; i < changes.size(); ++i) {
      penalty += stiffness_[i] * changes[i] * changes[i] / 2;
    }
    return MeanLoss(samples_, slope_, changes) + penalty / samples_.size();
  }

  Eigen::VectorXd NewtonStep(const std::vector<double>& changes) const {
    const auto size = static_cast<Eigen::Index>(changes.size());
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(size);
    // Only its upper triangle is filled.
    Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(size, size);
    for (const Sample& sample : samples_) {
      const double expected = Logistic(slope_ * Evaluation(sample, changes));
      const double curvature = slope_ * slope_ * expected * (1 - expected);
      for (size_t i = 0; i < sample.factors.size(); ++i) {
        const Factor& factor = sample.factors[i];
        gradient[factor.unknown] += slope_ * (expected - sample.target) * factor.coefficient;
        const double weight = curvature * factor.coefficient;
        double* column = hessian.col(factor.unknown).data();
        for (const Factor& other : std::span(sample.factors).first(i + 1)) {
          column[other.unknown] += weight * other.coefficient;
        }
      }
    }
    for (Eigen::Index i = 0; i < size; ++i) {
      gradient[i] += stiffness_[i] * changes[i];
      hessian(i, i) += stiffness_[i];
      if (changes[i] == (gradient[i] > 0 ? unknowns_[i].lowest : unknowns_[i].highest)) {
        hessian.row(i).setZero();
        hessian.col(i).setZero();
        hessian(i, i) = 1;
        gradient[i] = 0;
      }
    }
    return -hessian.selfadjointView<Eigen::Upper>().ldlt().solve(gradient);
  }

  // Takes the longest of the whole step, its half and so on that lowers the cost, if any does.
  void Descend(const Eigen::VectorXd& step, std::vector<double>& changes, double& cost) const {
    std::vector<double> tried(changes.size());
    for (int halvings = 0; halvings < kMaxHalvings; ++halvings) {
      for (size_t i = 0; i < tried.size(); ++i) {
        tried[i] = std::clamp(changes[i] + std::ldexp(step[i], -halvings), unknowns_[i].lowest,
                              unknowns_[i].highest);
      }
      if (const double lower = Cost(tried); lower < cost) {
        changes = tried;
        cost = lower;
        return;
      }
    }
  }

  const Samples& samples_;
  double slope_;
  std::span<const Unknown> unknowns_;
  std::vector<double> stiffness_;
};

}  // namespace

double CrossEntropy(double x, double target) {
  return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))) - target * x;
}

double MeanLoss(const Samples& samples, double slope, std::span<const double> changes) {
  double sum = 0;
  for (const Sample& sample : samples)
    sum += CrossEntropy(slope * Evaluation(sample, changes), sample.target);
  return sum / samples.size();
}

std::optional<double> FitSlope(const Samples& samples) {
  // The loss is convex in the slope, so its derivative has one zero.
  const auto falls_at = [&](double slope) {
    double derivative = 0;
    for (const Sample& sample : samples) {
      derivative += (Logistic(slope * sample.evaluation) - sample.target) * sample.evaluation;
    }
    return derivative < 0;
  };
  double low = 1e-7;
  double high = 1;
  if (!falls_at(low)) return std::nullopt;
  while (high > low * 1.0001) {
    const double middle = std::sqrt(low * high);
    (falls_at(middle) ? low : high) = middle;
  }
  return low;
}

std::vector<double> FitChanges(const Samples& samples, double slope,
                               std::span<const Unknown> unknowns, double prior) {
  return Solver(samples, slope, unknowns, prior).Solve();
}

}  // namespace leitai::fit
