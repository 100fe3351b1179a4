// The best of many engines. docs/statistics.md has the method.
#pragma once

#include <span>
#include <vector>

#include "job/stats/differences.h"
#include "job/stats/elo.h"

namespace leitai {

// All the pairs between two engines, from `engine`'s side.
struct PairCounts {
  int engine = 0;
  int opponent = 0;
  Pentanomial counts{};
};

// Ratings in Elo against the mean of all engines, and how sure they are.
class FieldRatings {
 public:
  FieldRatings(int engines, std::span<const PairCounts> meetings);

  int size() const { return static_cast<int>(elos_.size()); }
  Estimate Rating(int engine) const { return {elos_[engine], Covariance(engine, engine)}; }
  Estimate Lead(int engine, int other) const;

  // Those that must play on before the leader can be said to be within so many Elo of the best,
  // the strongest first. The leader alone, once it can.
  std::vector<int> Running(double within) const;

  // A guess at the pairs that this will take, given the pairs that each engine has played.
  double PairsLeft(double within, std::span<const int64_t> played) const;

  // An engine's rating from other games alone, which are all its own and from its side. There must
  // be some.
  Estimate RatingAfresh(std::span<const PairCounts> meetings) const;

 private:
  double Covariance(int a, int b) const { return covariances_[a * elos_.size() + b]; }

  std::vector<double> elos_;
  std::vector<double> covariances_;
};

}  // namespace leitai
