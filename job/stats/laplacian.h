// Linear algebra on a graph of players, whose cost follows the number of pairings.
#pragma once

#include <span>

#include <Eigen/Sparse>

namespace leitai {

// A row for each player, such that the covariance of two players' figures is the product of their
// rows.
using Spread = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// The weighted Laplacian of a connected graph, which is the information matrix of its ratings.
// Solutions are fixed only up to a constant.
class Laplacian {
 public:
  struct Link {
    int from;
    int to;
    double weight;
  };

  Laplacian(int players, std::span<const Link> links);

  // The entries of `surplus` must add up to 0.
  Eigen::VectorXd Solve(const Eigen::VectorXd& surplus, double tolerance);

  // How the solution varies if the surplus is the sum of the columns, each times independent noise
  // of variance 1. For more than 512 players it is estimated from a seeded sample of such sums.
  Spread SpreadFrom(const Eigen::SparseMatrix<double>& columns);

 private:
  struct Factors : Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> {
    // The multiplications that factorizing the analysed pattern would take.
    double Cost() const {
      const Eigen::Map<const Eigen::VectorXi> starts(m_matrix.outerIndexPtr(), cols() + 1);
      return (starts.tail(cols()) - starts.head(cols())).cast<double>().squaredNorm();
    }
  };

  Eigen::SparseMatrix<double> matrix_;
  // Chains and bands factorize cheaply. Where everyone meets at random the factors fill up, but
  // there conjugate gradients need few steps.
  bool is_factorized_ = false;
  Factors factors_;
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> gradients_;
};

}  // namespace leitai
