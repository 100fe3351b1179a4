// Figures for many versions, from measured differences between some of them.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace leitai {

struct Estimate {
  double value = 0;
  double variance = 0;
};

// How much higher `to` is than `from`. Its variance must be above 0.
struct Difference {
  int from = 0;
  int to = 0;
  Estimate estimate;
};

// Weighted least squares, with version 0 at 0. A version that no chain of differences ties to it
// has no figure.
std::vector<std::optional<Estimate>> FitDifferences(int versions,
                                                    std::span<const Difference> differences);

}  // namespace leitai
