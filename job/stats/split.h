// One score, split into rows. docs/statistics.md has the method.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace leitai {

// The games of one row. Those of one pair are a single sample.
struct RowSums {
  void Add(int sample_games, double sample_points);

  double games = 0;
  double points = 0;
  double samples = 0;
  double games_squared = 0;
  double points_squared = 0;
  double points_times_games = 0;
};

struct RowFinding {
  // The chance that all the rows' intervals hold their true scores is 95%.
  double least_score = 0;
  double most_score = 1;
  // It differs from the other rows together. Where none truly does, some row is found to in at most
  // 5% of splits.
  bool stands_out = false;
};

// Each row must have games.
std::vector<RowFinding> WeighRows(std::span<const RowSums> rows);

}  // namespace leitai
