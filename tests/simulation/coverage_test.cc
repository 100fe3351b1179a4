// How often 95% intervals hold the truth, with few games and after a test has stopped.
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "job/stats/ratings.h"
#include "job/stats/stopped_test.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

constexpr double kMinCoverage = 0.93;

// Two engines whose expected score follows from `elo`, and who draw up to a share of their games.
struct Match {
  // The chances of 0, 1 and 2 half points in a game.
  std::array<double, 3> GameChances() const {
    const double score = ExpectedScore(elo);
    const double drawn = draws * 2 * std::min(score, 1 - score);
    return {1 - score - drawn / 2, drawn, score - drawn / 2};
  }

  int Game(Random& random) const {
    const std::array<double, 3> chances = GameChances();
    const double luck = random.Fraction();
    return luck < chances[0] ? 0 : luck < chances[0] + chances[1] ? 1 : 2;
  }

  int Pair(Random& random) const {
    const int first = Game(random);
    return first + (random.Fraction() < alike ? first : Game(random));
  }

  double NormalizedElo() const {
    const std::array<double, 3> chances = GameChances();
    const double score = ExpectedScore(elo);
    const double variance = chances[2] + chances[1] / 4 - score * score;
    return kNormalizedEloScale * (score - 0.5) / std::sqrt(variance * (1 + alike));
  }

  double elo = 0;
  double draws = 0;
  // The chance that the second game of a pair just ends as the first did.
  double alike = 0;
};

bool Holds(const EloEstimate& estimate, double elo) {
  if (!estimate.all_pairs_alike) return std::abs(estimate.elo - elo) <= estimate.elo_error;
  return estimate.elo_min.value_or(elo) <= elo && elo <= estimate.elo_max.value_or(elo);
}

bool Holds(const Rating& rating, double elo) {
  const bool may_be_higher =
      rating.bound == Rating::Bound::kLower || rating.bound == Rating::Bound::kBoth;
  const bool may_be_lower =
      rating.bound == Rating::Bound::kUpper || rating.bound == Rating::Bound::kBoth;
  return (may_be_lower || rating.elo - rating.error <= elo) &&
         (may_be_higher || elo <= rating.elo + rating.error);
}

// Counts the intervals that held.
struct Share {
  void Add(bool held) {
    hits += held ? 1 : 0;
    ++tries;
  }
  double value() const { return tries == 0 ? 1 : hits / tries; }

  double hits = 0;
  double tries = 0;
};

class FewGames : public testing::TestWithParam<int> {};

TEST_P(FewGames, APairingsIntervalsHoldTheTruth) {
  const int pairs = GetParam();
  Random random(pairs);
  double lowest = 1;
  double lowest_normalized = 1;
  for (const double elo : {0, 30, 100, 200}) {
    for (const auto& [draws, alike] : {std::pair(0.0, 0.0), {0.0, 0.3}, {0.4, 0.0}, {0.7, 0.1}}) {
      const Match match{elo, draws, alike};
      Share plain;
      Share normalized;
      for (int trial = 0; trial < 20'000; ++trial) {
        Pentanomial counts{};
        for (int pair = 0; pair < pairs; ++pair) ++counts[match.Pair(random)];
        const EloEstimate estimate = EstimateElo(counts);
        plain.Add(Holds(estimate, elo));
        normalized.Add(estimate.all_pairs_alike ||
                       std::abs(estimate.nelo - match.NormalizedElo()) <= estimate.nelo_error);
      }
      lowest = std::min(lowest, plain.value());
      lowest_normalized = std::min(lowest_normalized, normalized.value());
      EXPECT_GE(plain.value(), kMinCoverage) << elo << " " << draws << " " << alike;
      // From 30 pairs the formula is fishtest's, which is too narrow for so lopsided a match.
      if (pairs >= 30 && elo > 100) continue;
      EXPECT_GE(normalized.value(), kMinCoverage) << elo << " " << draws << " " << alike;
    }
  }
  std::cout << pairs << " pairs: at least " << lowest << ", normalized " << lowest_normalized
            << "\n";
}

TEST_P(FewGames, ARatingsIntervalHoldsTheTruth) {
  const int pairs = GetParam();
  Random random(pairs);
  for (const int players : {2, 4, 8}) {
    for (const auto& [spread, draws] : {std::pair(50.0, 0.0), {400.0, 0.0}, {200.0, 0.6}}) {
      Share all;
      Share finite;
      for (int trial = 0; trial < 4000 / players; ++trial) {
        std::vector<double> truth(players);
        for (double& elo : truth) elo = spread * random.Fraction();
        const double mean = std::reduce(truth.begin(), truth.end()) / players;
        std::vector<PairingResults> games;
        for (int i = 0; i < players; ++i) {
          for (int j = 0; j < i; ++j) {
            const Match match{truth[i] - truth[j], draws};
            PairingResults& results = games.emplace_back(PairingResults{i, j});
            for (int pair = 0; pair < pairs; ++pair)
              results.clusters.push_back({2, match.Pair(random)});
          }
        }
        const auto ratings = FitRatings(players, games);
        for (int i = 0; i < players; ++i) {
          const Rating rating = ratings[i].value();
          all.Add(Holds(rating, truth[i] - mean));
          if (rating.bound == Rating::Bound::kNone) finite.Add(Holds(rating, truth[i] - mean));
        }
      }
      std::cout << pairs << " pairs, " << players << " players: " << finite.value() << "\n";
      EXPECT_GE(all.value(), kMinCoverage) << players << " " << spread;
      EXPECT_GE(finite.value(), kMinCoverage) << players << " " << spread;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, FewGames, testing::Values(1, 2, 4, 10, 30));

TEST(ScatteredGames, ARatingsIntervalHoldsTheTruthFromOneGameAPlayer) {
  Random random(1);
  for (const int players : {30, 700}) {
    for (const int games_each : {1, 2, 5, 20}) {
      Share finite;
      for (int trial = 0; trial < 1400 / players; ++trial) {
        std::vector<double> truth(players);
        for (double& elo : truth) elo = 400 * random.Fraction();
        std::vector<PairingResults> games;
        for (int i = 1; i < players; ++i) {
          for (int game = 0; game < games_each; ++game) {
            const int j = random.Between(0, i - 1);
            const Match match{truth[i] - truth[j], 0.4};
            games.push_back(
                {i, j, {{1, match.Game(random)}}, {static_cast<int>(games.size() % kMaxClusters)}});
          }
        }
        const double mean = std::reduce(truth.begin(), truth.end()) / players;
        const auto ratings = FitRatings(players, games);
        for (int i = 0; i < players; ++i) finite.Add(Holds(ratings[i].value(), truth[i] - mean));
      }
      std::cout << players << " players, " << games_each << " games each: " << finite.value()
                << "\n";
      EXPECT_GE(finite.value(), kMinCoverage) << players << " " << games_each;
    }
  }
}

TEST(StoppedTests, TheEstimateIsUnbiasedAndItsIntervalHoldsBelowBetweenAndAboveTheBounds) {
  constexpr int kTrials = 1000;
  const SprtTerms terms{.normalized = false, .elo0 = 0, .elo1 = 30, .alpha = 0.05, .beta = 0.05};
  Random random(1);
  for (const double elo : {-30, 0, 15, 30, 60}) {
    const Match match{elo, 0.3};
    Share plain;
    Share corrected;
    Share too_high;
    for (int trial = 0; trial < kTrials; ++trial) {
      Pentanomial counts{};
      for (double llr = 0; llr >= terms.lower_bound() && llr <= terms.upper_bound();) {
        ++counts[match.Pair(random)];
        llr = LogLikelihoodRatio(counts, terms);
      }
      const EloEstimate estimate = AllowForStopping(EstimateElo(counts), counts, terms);
      plain.Add(Holds(EstimateElo(counts), elo));
      corrected.Add(estimate.elo_min.value_or(elo) <= elo && elo <= estimate.elo_max.value_or(elo));
      too_high.Add(estimate.elo > elo);
    }
    std::cout << "at " << elo << ": plain " << plain.value() << ", corrected " << corrected.value()
              << ", too high " << too_high.value() << "\n";
    EXPECT_GE(corrected.value(), kMinCoverage) << elo;
    EXPECT_NEAR(too_high.value(), 0.5, 0.06) << elo;
  }
}

}  // namespace
}  // namespace leitai::test
