#include "coordinator/stats/ratings.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "coordinator/stats/student.h"

namespace leitai {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// Strengths are fitted as natural logarithms of odds.
constexpr double kEloPerLogit = 400 / std::numbers::ln10;

double Logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

// Whether a chain of nonzero entries leads from i to j.
class Reach {
 public:
  explicit Reach(const MatrixXd& links)
      : reach_(links + MatrixXd::Identity(links.rows(), links.rows())) {
    for (int via = 0; via < size(); ++via) {
      for (int i = 0; i < size(); ++i) {
        for (int j = 0; j < size() && Leads(i, via); ++j)
          reach_(i, j) = Leads(i, j) || Leads(via, j);
      }
    }
  }

  int size() const { return static_cast<int>(reach_.rows()); }
  bool Leads(int i, int j) const { return reach_(i, j) > 0; }
  bool SameGroup(int i, int j) const { return Leads(i, j) && Leads(j, i); }
  int GroupSize(int i) const {
    int members = 0;
    for (int j = 0; j < size(); ++j) members += SameGroup(i, j) ? 1 : 0;
    return members;
  }

 private:
  MatrixXd reach_;
};

// The information matrix, with the mean pinned so that it can be inverted.
MatrixXd Information(const MatrixXd& points, const VectorXd& strengths) {
  MatrixXd information = MatrixXd::Ones(points.rows(), points.rows());
  for (int i = 0; i < points.rows(); ++i) {
    for (int j = 0; j < points.rows(); ++j) {
      const double expected = Logistic(strengths[i] - strengths[j]);
      const double weight = (points(i, j) + points(j, i)) * expected * (1 - expected);
      information(i, i) += weight;
      information(i, j) -= weight;
    }
  }
  return information;
}

// Newton's method on the Bradley-Terry likelihood. points(i, j) is what i scored against j.
VectorXd FitStrengths(const MatrixXd& points) {
  constexpr int kMostSteps = 500;
  VectorXd strengths = VectorXd::Zero(points.rows());
  for (int step = 0; step < kMostSteps; ++step) {
    VectorXd surplus = points.rowwise().sum();
    for (int i = 0; i < points.rows(); ++i) {
      for (int j = 0; j < points.rows(); ++j) {
        surplus[i] -= (points(i, j) + points(j, i)) * Logistic(strengths[i] - strengths[j]);
      }
    }
    const VectorXd change = Information(points, strengths).ldlt().solve(surplus);
    const double largest = change.cwiseAbs().maxCoeff();
    // A long step can overshoot, where the curve is flat.
    strengths += change / std::max(1.0, 2 * largest);
    if (largest < 1e-11) break;
  }
  return strengths;
}

// A column for each cluster that has games: each engine's points there, less those expected.
MatrixXd Residuals(const std::vector<PairingResults>& pairings, const VectorXd& strengths) {
  size_t clusters = 0;
  for (const PairingResults& pairing : pairings)
    clusters = std::max(clusters, pairing.clusters.size());
  MatrixXd residuals = MatrixXd::Zero(strengths.size(), static_cast<int>(clusters));
  int used = 0;
  for (size_t index = 0; index < clusters; ++index) {
    bool played = false;
    for (const auto& [engine, opponent, results] : pairings) {
      if (index >= results.size() || results[index].games == 0) continue;
      played = true;
      const double surplus =
          results[index].half_points / 2.0 -
          results[index].games * Logistic(strengths[engine] - strengths[opponent]);
      residuals(engine, used) += surplus;
      residuals(opponent, used) -= surplus;
    }
    if (played) ++used;
  }
  return residuals.leftCols(used);
}

// The sandwich estimate: the spread of how far each cluster alone pulls the ratings.
void AddErrors(const MatrixXd& points, const std::vector<PairingResults>& pairings,
               const VectorXd& strengths, std::optional<int> anchor, std::vector<Rating>& ratings) {
  const MatrixXd residuals = Residuals(pairings, strengths);
  const auto clusters = static_cast<double>(residuals.cols());
  if (clusters < 2) return;
  const MatrixXd pulls = Information(points, strengths).ldlt().solve(residuals);
  const double scale =
      kEloPerLogit * StudentT95(clusters - 1) * std::sqrt(clusters / (clusters - 1));
  for (int i = 0; i < pulls.rows(); ++i) {
    VectorXd pull = pulls.row(i);
    if (anchor) pull -= pulls.row(*anchor);
    const double error = scale * (pull.array() - pull.mean()).matrix().norm();
    if (ratings[i].bound == Rating::Bound::kNone && (error > 1e-6 || anchor == i)) {
      ratings[i].error = error;
    }
  }
}

// The group against which the others are bounds: the anchor's, or the one largest.
std::optional<int> ReferenceGroup(const Reach& scored, std::optional<int> anchor) {
  if (anchor) return anchor;
  int largest = 0;
  for (int i = 0; i < scored.size(); ++i) {
    if (scored.GroupSize(i) > scored.GroupSize(largest)) largest = i;
  }
  for (int i = 0; i < scored.size(); ++i) {
    if (!scored.SameGroup(i, largest) && scored.GroupSize(i) == scored.GroupSize(largest)) {
      return std::nullopt;
    }
  }
  return largest;
}

Rating::Bound BoundOf(int engine, const Reach& scored, std::optional<int> reference) {
  if (reference && scored.SameGroup(engine, *reference)) return Rating::Bound::kNone;
  bool above = false;
  bool below = false;
  for (int other = 0; other < scored.size(); ++other) {
    if (scored.SameGroup(engine, other) || (reference && other != *reference)) continue;
    above = above || scored.Leads(engine, other);
    below = below || scored.Leads(other, engine);
  }
  if (above == below) return Rating::Bound::kBoth;
  return above ? Rating::Bound::kLower : Rating::Bound::kUpper;
}

}  // namespace

std::vector<Rating> FitRatings(int engines, const std::vector<PairingResults>& pairings,
                               std::optional<int> anchor) {
  MatrixXd points = MatrixXd::Zero(engines, engines);
  for (const auto& [engine, opponent, clusters] : pairings) {
    for (const Cluster& cluster : clusters) {
      points(engine, opponent) += cluster.half_points / 2.0;
      points(opponent, engine) += cluster.games - cluster.half_points / 2.0;
    }
  }
  const MatrixXd games = points + points.transpose();
  if (engines < 2 || Reach(games).GroupSize(0) < engines) return {};

  // The prior: one drawn game more between any two engines of different groups that met.
  const Reach scored(points);
  for (int i = 0; i < engines; ++i) {
    for (int j = 0; j < engines; ++j) {
      if (games(i, j) > 0 && !scored.SameGroup(i, j)) points(i, j) += 0.5;
    }
  }
  const VectorXd strengths = FitStrengths(points);
  const double origin = anchor ? strengths[*anchor] : strengths.mean();
  const std::optional<int> reference = ReferenceGroup(scored, anchor);
  std::vector<Rating> ratings(engines);
  for (int i = 0; i < engines; ++i) {
    ratings[i] = {.elo = (strengths[i] - origin) * kEloPerLogit,
                  .bound = BoundOf(i, scored, reference)};
  }
  AddErrors(points, pairings, strengths, anchor, ratings);
  return ratings;
}

}  // namespace leitai
