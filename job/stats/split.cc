#include "job/stats/split.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/math/tools/roots.hpp>

#include "job/stats/student.h"

namespace leitai {
namespace {

// Twice the log-likelihood ratio between a score and a true one, for each game of wins and losses.
// Unlike a normal approximation it holds for few games, and for scores near 0 or 1.
double Deviance(double score, double truth) {
  const auto part = [](double seen, double expected) {
    return seen > 0 ? seen * std::log(seen / expected) : 0;
  };
  return 2 * (part(score, truth) + part(1 - score, 1 - truth));
}

// The variance of a row's points, against that of independent wins and losses: below 1 where games
// are drawn or a pair's results offset each other. Its own spread is taken together with a few
// samples of the widest that there is.
double Dispersion(const RowSums& row) {
  constexpr double kAssumedRowSamples = 10;
  const double score = row.points / row.games;
  const double widest = row.games_squared / row.games;
  if (score == 0 || score == 1) return widest;
  const double squares =
      row.points_squared - 2 * score * row.points_times_games + score * score * row.games_squared;
  const double seen = squares / (row.games * score * (1 - score));
  return (row.samples * seen + kAssumedRowSamples * widest) /
         (row.samples - 1 + kAssumedRowSamples);
}

// The true score between `score` and `end`, which is 0 or 1, whose deviance is `limit`.
double IntervalEnd(double score, double end, double limit) {
  if (score == end) return end;
  const auto beyond = [&](double truth) {
    return truth == end ? 1.0 : std::min(Deviance(score, truth) - limit, 1.0);
  };
  const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-9; };
  return boost::math::tools::bisect(beyond, std::min(score, end), std::max(score, end), is_close)
      .first;
}

}  // namespace

void RowSums::Add(int sample_games, double sample_points) {
  games += sample_games;
  points += sample_points;
  samples += 1;
  games_squared += sample_games * sample_games;
  points_squared += sample_points * sample_points;
  points_times_games += sample_points * sample_games;
}

std::vector<RowFinding> WeighRows(std::span<const RowSums> rows) {
  if (rows.empty()) return {};
  RowSums all;
  for (const RowSums& row : rows) {
    for (double RowSums::* sum :
         {&RowSums::games, &RowSums::points, &RowSums::samples, &RowSums::games_squared,
          &RowSums::points_squared, &RowSums::points_times_games})
      all.*sum += row.*sum;
  }
  // Bonferroni's correction.
  const double limit = std::pow(NormalTailQuantile(0.025 / rows.size()), 2);
  std::vector<RowFinding> findings;
  for (const RowSums& row : rows) {
    const double score = row.points / row.games;
    const double reach = limit * Dispersion(row) / row.games;
    RowFinding& finding = findings.emplace_back(
        RowFinding{IntervalEnd(score, 0, reach), IntervalEnd(score, 1, reach)});
    if (const double rest = all.games - row.games; rest > 0) {
      const double whole = all.points / all.games;
      const double deviance = row.games * Deviance(score, whole) +
                              rest * Deviance((all.points - row.points) / rest, whole);
      finding.stands_out = deviance > limit * std::max(Dispersion(row), Dispersion(all));
    }
  }
  return findings;
}

}  // namespace leitai
