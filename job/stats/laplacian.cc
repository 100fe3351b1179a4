#include "job/stats/laplacian.h"

#include <cmath>
#include <vector>

#include <Eigen/Cholesky>

#include "base/random.h"

namespace leitai {

Laplacian::Laplacian(int players, std::span<const Link> links) : matrix_(players, players) {
  constexpr double kMaxFactorCost = 3e8;
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(4 * links.size() + 1);
  for (const auto& [from, to, weight] : links) {
    entries.insert(
        entries.end(),
        {{from, from, weight}, {to, to, weight}, {from, to, -weight}, {to, from, -weight}});
  }
  matrix_.setFromTriplets(entries.begin(), entries.end());
  // This holds the best-connected player at 0, so that the matrix can be inverted.
  int held = 0;
  Eigen::VectorXd(matrix_.diagonal()).maxCoeff(&held);
  matrix_.coeffRef(held, held) *= 2;
  factors_.analyzePattern(matrix_);
  is_factorized_ = factors_.Cost() <= kMaxFactorCost;
  if (is_factorized_) {
    factors_.factorize(matrix_);
  } else {
    gradients_.compute(matrix_);
  }
}

Eigen::VectorXd Laplacian::Solve(const Eigen::VectorXd& surplus, double tolerance) {
  if (is_factorized_) return factors_.solve(surplus);
  return gradients_.setTolerance(tolerance).solve(surplus);
}

Spread Laplacian::SpreadFrom(const Eigen::SparseMatrix<double>& columns) {
  constexpr int kMaxExactPlayers = 512;
  constexpr int kDraws = 256;
  if (matrix_.rows() <= kMaxExactPlayers) {
    const Eigen::LDLT<Eigen::MatrixXd> parts(Eigen::MatrixXd(columns * columns.transpose()));
    const Eigen::MatrixXd root =
        Eigen::MatrixXd(parts.matrixL()) * parts.vectorD().cwiseMax(0).cwiseSqrt().asDiagonal();
    return factors_.solve(Eigen::MatrixXd(parts.transpositionsP().transpose() * root));
  }
  Random random(1);
  Spread spread(matrix_.rows(), kDraws);
  Eigen::VectorXd noise(columns.cols());
  for (int draw = 0; draw < kDraws; ++draw) {
    for (double& sign : noise) sign = random.Below(2) == 0 ? -1 : 1;
    spread.col(draw) = Solve(columns * noise, 1e-3) / std::sqrt(kDraws);
  }
  return spread;
}

}  // namespace leitai
