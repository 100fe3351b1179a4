#include "job/stats/differences.h"

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Sparse>

#include "job/stats/player_groups.h"

namespace leitai {

std::vector<std::optional<Estimate>> FitDifferences(int versions,
                                                    std::span<const Difference> differences) {
  std::vector<std::optional<Estimate>> figures(versions);
  if (versions == 0) return figures;
  std::vector<PlayerGroups::Arrow> arrows;
  for (const Difference& difference : differences) {
    arrows.emplace_back(difference.from, difference.to);
    arrows.emplace_back(difference.to, difference.from);
  }
  const PlayerGroups groups(versions, std::move(arrows));

  // The normal equations. Version 0, and any that is not tied to it, get a row that holds it at 0.
  const auto is_free = [&](int version) { return version != 0 && groups.Together(version, 0); };
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(versions);
  for (int version = 0; version < versions; ++version) {
    if (!is_free(version)) entries.emplace_back(version, version, 1);
  }
  for (const auto& [from, to, estimate] : differences) {
    for (const auto& [own, other] : {std::pair(to, from), std::pair(from, to)}) {
      if (!is_free(own)) continue;
      entries.emplace_back(own, own, 1 / estimate.variance);
      if (is_free(other)) entries.emplace_back(own, other, -1 / estimate.variance);
      sums[own] += (own == to ? estimate.value : -estimate.value) / estimate.variance;
    }
  }
  Eigen::SparseMatrix<double> information(versions, versions);
  information.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors(information);
  const Eigen::VectorXd values = factors.solve(sums);

  figures[0] = Estimate();
  for (int version = 1; version < versions; ++version) {
    if (!is_free(version)) continue;
    const Eigen::VectorXd covariances = factors.solve(Eigen::VectorXd::Unit(versions, version));
    figures[version] = Estimate{values[version], covariances[version]};
  }
  return figures;
}

}  // namespace leitai
