#include <cmath>

#include "base/random.h"
#include "job/stats/ratings.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

void ExpectClose(double actual, const Row& row, const std::string& column) {
  const double expected = std::stod(row.at(column));
  EXPECT_NEAR(actual, expected, 1e-6 * std::max(1.0, std::abs(expected)))
      << column << " of " << testing::PrintToString(row);
}

// Of engines that games connect.
std::vector<Rating> Rate(int engines, const std::vector<PairingResults>& pairings,
                         std::optional<int> anchor = std::nullopt) {
  std::vector<Rating> ratings;
  for (const std::optional<Rating>& rating : FitRatings(engines, pairings, anchor))
    ratings.push_back(rating.value());
  return ratings;
}

TEST(Elo, MatchesTheVectors) {
  for (const Row& row : Vectors("elo")) {
    Pentanomial counts{};
    for (int i = 0; i < 5; ++i) counts[i] = std::stoll(row.at(fmt::format("p{}", i)));
    const EloEstimate estimate = EstimateElo(counts);
    ExpectClose(estimate.elo, row, "elo");
    ExpectClose(estimate.nelo, row, "nelo");
    if (PairCount(counts) < 30) {
      EXPECT_GE(estimate.elo_error, std::stod(row.at("elo95")) * (1 - 1e-6));
      continue;
    }
    ExpectClose(estimate.elo_error, row, "elo95");
    ExpectClose(estimate.los, row, "los");
    ExpectClose(estimate.nelo_error, row, "nelo95");
  }
}

TEST(Elo, AlikePairsGiveOnlyBounds) {
  const EloEstimate sweep = EstimateElo({0, 0, 0, 0, 30});
  EXPECT_TRUE(sweep.all_pairs_alike);
  EXPECT_NEAR(ExpectedScore(sweep.elo_min.value()), std::pow(0.05, 1.0 / 30), 1e-9);
  EXPECT_EQ(sweep.elo_max, std::nullopt);
  const EloEstimate level = EstimateElo({0, 0, 30, 0, 0});
  EXPECT_NEAR(level.elo_min.value(), -level.elo_max.value(), 1e-9);
  EXPECT_FALSE(EstimateElo({0, 1, 30, 0, 0}).all_pairs_alike);
}

TEST(Elo, ANearlyPerfectScoreHasAWideInterval) {
  const EloEstimate estimate = EstimateElo({0, 0, 0, 1, 2000});
  EXPECT_NEAR(estimate.elo, 400 * std::log10(8003.0), 5);
  EXPECT_GT(estimate.elo_error, 300);
  EXPECT_NEAR(EstimateElo({2000, 1, 0, 0, 0}).elo_error, estimate.elo_error, 1e-3);
}

TEST(Elo, PlayingTheSameOpeningsAgainDoesNotNarrowTheInterval) {
  std::vector<Cluster> tenfold;
  for (int opening = 0; opening < 40; ++opening) tenfold.push_back({20, 10 * (opening % 5)});
  const double once = EstimateElo({8, 8, 8, 8, 8}).elo_error;
  EXPECT_LT(EstimateElo({80, 80, 80, 80, 80}).elo_error, once / 3);
  EXPECT_NEAR(EstimateElo({80, 80, 80, 80, 80}, tenfold).elo_error, once, once * 0.06);
}

TEST(Ratings, MatchTheVectors) {
  std::vector<PairingResults> pairings;
  for (const Row& row : Vectors("ratings-games")) {
    const int64_t wins = std::stoll(row.at("wins"));
    const int64_t draws = std::stoll(row.at("draws"));
    pairings.push_back({row.at("first")[0] - 'A',
                        row.at("second")[0] - 'A',
                        {{wins + draws + std::stoll(row.at("losses")), 2 * wins + draws}}});
  }
  const std::vector<Row> expected = Vectors("ratings");
  const std::vector<Rating> ratings = Rate(static_cast<int>(expected.size()), pairings);
  const std::vector<Rating> anchored = Rate(static_cast<int>(expected.size()), pairings, 2);
  for (const Row& row : expected) {
    const int player = row.at("player")[0] - 'A';
    ExpectClose(ratings[player].elo, row, "elo");
    EXPECT_NEAR(anchored[player].elo, ratings[player].elo - ratings[2].elo, 1e-6);
  }
}

TEST(Ratings, AnEngineThatWonEverythingGetsABoundAndTheRestEstimates) {
  const std::vector<Rating> ratings =
      Rate(3, {{0, 1, {{2, 4}, {2, 4}}}, {0, 2, {{2, 4}, {2, 4}}}, {1, 2, {{2, 3}, {2, 2}}}});
  EXPECT_EQ(ratings[0].bound, Rating::Bound::kLower);
  EXPECT_EQ(ratings[1].bound, Rating::Bound::kNone);
  EXPECT_GT(ratings[0].elo, ratings[1].elo);
  EXPECT_GT(ratings[1].elo, ratings[2].elo);
}

TEST(Ratings, AHugeSweepStaysFinite) {
  const std::vector<Rating> ratings = Rate(2, {{0, 1, {{1'000'000'000, 0}}}});
  EXPECT_NEAR(ratings[1].elo - ratings[0].elo, 400 * std::log10(2e9 + 1), 1e-3);
  EXPECT_EQ(ratings[0].bound, Rating::Bound::kUpper);
}

TEST(Ratings, OnlyTheLargestConnectedGroupOrTheAnchorsIsRated) {
  const std::vector<PairingResults> games = {{0, 1, {{2, 3}}}, {2, 3, {{2, 3}}}, {3, 4, {{2, 2}}}};
  const auto rated = [&](std::optional<int> anchor) {
    std::string marks;
    for (const auto& rating : FitRatings(6, games, anchor)) marks += rating ? 'x' : '.';
    return marks;
  };
  EXPECT_EQ(rated(std::nullopt), "..xxx.");
  EXPECT_EQ(rated(1), "xx....");
  EXPECT_EQ(rated(5), "......");
}

TEST(Ratings, ResultsWithNoSpreadStillLeaveDoubt) {
  EXPECT_GT(Rate(2, {{0, 1, {{2, 2}, {2, 2}, {2, 2}}}}, 1)[0].error, 200);
  std::vector<Cluster> match;
  for (int pair = 0; pair < 1000; ++pair) match.push_back({2, pair % 5});
  const std::vector<Rating> ratings = Rate(3, {{0, 1, match}, {0, 2, {{1, 1}}}}, 0);
  EXPECT_LT(ratings[1].error, 20);
  EXPECT_GT(ratings[2].error, 500);
}

TEST(Ratings, ManyPlayersGetTheIntervalsOfAFew) {
  // Each plays only the first, so that its rating against that one owes nothing to the others.
  std::vector<PairingResults> star;
  for (int player = 1; player < 1000; ++player)
    star.push_back({player, 0, {{2, 3}, {2, 2}, {2, 4}}});
  const Rating alone = Rate(2, {star[0]}, 0)[1];
  const std::vector<Rating> ratings = Rate(1000, star, 0);
  for (int player = 1; player < 1000; ++player) {
    ASSERT_NEAR(ratings[player].elo, alone.elo, 1e-4);
    ASSERT_NEAR(ratings[player].error, alone.error, 0.15 * alone.error);
  }
}

TEST(Ratings, TwoEnginesGetThePairingsInterval) {
  const Pentanomial counts = {30, 200, 400, 250, 60};
  std::vector<Cluster> pairs;
  for (int score = 0; score < 5; ++score) pairs.insert(pairs.end(), counts[score], {2, score});
  const Rating rating = Rate(2, {{0, 1, pairs}}, 1)[0];
  EXPECT_NEAR(rating.elo, EstimateElo(counts).elo, 1e-3);
  EXPECT_NEAR(rating.error, EstimateElo(counts).elo_error, 0.01 * rating.error);
}

TEST(Ratings, ACopyOfAnEngineAddsNoCertainty) {
  Random random(1);
  std::vector<Cluster> results;
  for (int opening = 0; opening < 200; ++opening) results.push_back({2, random.Between(0, 4)});
  const std::vector<Cluster> even(200, {2, 2});
  const double alone = Rate(2, {{0, 1, results}}, 0)[1].error;
  const double doubled = Rate(3, {{0, 1, results}, {2, 1, results}, {0, 2, even}}, 0)[1].error;
  // The two differ only in the share of the model's variance, which is small by now.
  EXPECT_NEAR(doubled, alone, 0.01 * alone);
}

}  // namespace
}  // namespace leitai::test
