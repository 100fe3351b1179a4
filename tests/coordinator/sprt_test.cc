#include "job/stats/sprt.h"

#include <rapidcheck.h>

#include <cmath>

#include "tests/coordinator/fixtures.h"
#include "tests/simulation/simulation.h"

namespace leitai::test {
namespace {

TEST(Sprt, MatchesTheVectors) {
  for (const Row& row : Vectors("sprt")) {
    Pentanomial counts{};
    for (int i = 0; i < 5; ++i) counts[i] = std::stoll(row.at(fmt::format("p{}", i)));
    const SprtTerms terms{row.at("model") == "normalized", std::stod(row.at("elo0")),
                          std::stod(row.at("elo1"))};
    const double expected = std::stod(row.at("llr"));
    EXPECT_NEAR(LogLikelihoodRatio(counts, terms), expected,
                1e-6 * std::max(1.0, std::abs(expected)))
        << testing::PrintToString(row);
  }
}

TEST(Sprt, ItsPathHasTheRatioAtEachPointHoweverOftenItIsThinnedAndRestored) {
  const v1::JobSpec spec = MatchSpec("sprt { elo1: 1 alpha: 0.05 beta: 0.05 max_pairs: 5000 }");
  auto test = std::make_unique<TestJob>(spec);
  const std::vector results = {test->Play(0), test->Play(1), test->Play(2), test->Play(3)};
  std::vector<double> ratios = {0};
  v1::Job job;
  for (uint64_t unit = 0; unit < 1101; ++unit) {
    Must(test->job->Count(unit, results[unit * unit % 7 % 4], false));
    job.set_units(unit + 1);
    test->job->DescribeProgress(job);
    ratios.push_back(job.sprt().llr());
    if (unit % 255 != 0) continue;
    const std::string saved = test->job->SaveTotals();
    test = std::make_unique<TestJob>(spec);
    ASSERT_TRUE(test->job->RestoreTotals(saved));
  }
  test->job->DescribeResults(job);
  const v1::SprtReport& report = job.sprt();
  ASSERT_EQ(report.llr_path_size(), 1 + 1101 / 8 + 1);
  for (int i = 0; i < report.llr_path_size(); ++i)
    EXPECT_EQ(report.llr_path(i), ratios[report.path_pairs(i)]);
  EXPECT_EQ(*report.path_pairs().rbegin(), 1101);
}

TEST(Sprt, IsFiniteAndSymmetricForAnyCountsAndAcceptedBounds) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
    for (int trial = 0; trial < 300; ++trial) {
      Pentanomial counts{};
      for (int64_t& count : counts)
        count = random.Below(2) == 0 ? 0 : std::llround(std::pow(10, 12 * random.Fraction()));
      const bool normalized = random.Below(2) == 0;
      const auto bound = [&] {
        return (normalized ? 100 : 1000) *
               random.Pick(
                   std::array{-1.0, 0.0, 1.0, 2 * random.Fraction() - 1, random.Fraction() / 50});
      };
      const SprtTerms terms{normalized, bound(), bound(), 0.05, 0.05};
      if (!terms.Check().ok()) continue;
      const double llr = LogLikelihoodRatio(counts, terms);
      RC_ASSERT(std::isfinite(llr) && ExpectedPairsLeft(terms, counts) >= 0 &&
                std::isfinite(ExpectedPairsLeft(terms, counts)));
      // The opponent's test is the mirror image.
      std::ranges::reverse(counts);
      const double mirrored = LogLikelihoodRatio(counts, {normalized, -terms.elo1, -terms.elo0});
      RC_ASSERT(std::abs(llr + mirrored) <=
                1e-6 * std::max(1.0, std::abs(llr)) + 1e-12 * PairCount(counts));
    }
  }));
}

TEST(Sprt, EarlyLuckDoesNotPromiseAnEarlyEnd) {
  const SprtTerms terms{true, 0, 5, 0.05, 0.05};
  const double at_a_bound = ExpectedPairs(terms, 0, kDefaultPairDeviation);
  // These are of an engine against itself.
  EXPECT_GT(ExpectedPairsLeft(terms, {0, 5, 9, 3, 4}), at_a_bound / 2);
  // And these are half of each count of a test that took 215 pairs.
  EXPECT_NEAR(ExpectedPairsLeft(terms, {55, 14, 31, 3, 5}), 107, 25);
}

TEST(Sprt, RefusesBoundsWithoutASolution) {
  EXPECT_THAT(ErrorOf(SprtTerms{true, 0, 101, 0.05, 0.05}.Check()), HasSubstr("100"));
  EXPECT_THAT(ErrorOf(SprtTerms{true, 5, 5, 0.05, 0.05}.Check()), HasSubstr("above"));
  EXPECT_THAT(ErrorOf(SprtTerms{true, 0, 5, 0, 0.05}.Check()), HasSubstr("alpha"));
  EXPECT_THAT(ErrorOf(SprtTerms{true, NAN, 5, 0.05, 0.05}.Check()), Not(IsEmpty()));
}

// Counts pairs with this score until the job ends.
v1::Job PlayOut(const TestJob& test, const std::function<int()>& half_points,
                bool repeats = false) {
  v1::Job job;
  for (; !test.job->Finished(job.units()); job.set_units(job.units() + 1)) {
    Must(
        test.job->Count(job.units(), PairResult(test.job->Plan(0).pair(), half_points()), repeats));
  }
  test.job->DescribeProgress(job);
  return job;
}

std::string SprtSpec(const std::string& more = "") {
  return "sprt { elo0: 0 elo1: 5 alpha: 0.05 beta: 0.05 max_pairs: 100000 } " + more;
}

TEST(SprtJob, EndsAtTheFirstCrossingAndCannotGoOn) {
  const TestJob winner(MatchSpec(SprtSpec()));
  const v1::Job won = PlayOut(winner, [] { return 4; });
  EXPECT_EQ(won.verdict(), v1::VERDICT_PASSED);
  EXPECT_EQ(won.sprt().pairs(), 147);
  EXPECT_THAT(ErrorOf(winner.job->Extended({})), HasSubstr("has its verdict"));
  const v1::Job level = PlayOut(TestJob(MatchSpec(SprtSpec())), [] { return 2; });
  EXPECT_EQ(level.verdict(), v1::VERDICT_FAILED);
  EXPECT_NEAR(level.sprt().pairs(), 7130, 10);
  EXPECT_THAT(level.warnings(), testing::Contains(HasSubstr("split 1-1")));
}

TEST(SprtJob, IsInconclusiveWhenItsBookRunsOutOrOnlyRepeatsCome) {
  const std::vector<Opening> book = {{"", "a1"}, {"", "a2"}};
  const v1::Job brief =
      PlayOut(TestJob(MatchSpec(SprtSpec("openings { book {} }")), book), [] { return 4; });
  EXPECT_EQ(brief.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_THAT(brief.warnings(), ElementsAre(HasSubstr("ran out after 2")));
  v1::JobSpec reusing = MatchSpec(SprtSpec("openings { book {} }"));
  reusing.mutable_sprt()->set_reuse_openings(true);
  EXPECT_THAT(PlayOut(TestJob(reusing, book), [] { return 4; }).warnings(),
              ElementsAre(HasSubstr("correlated")));
  EXPECT_EQ(PlayOut(TestJob(reusing, book), [] { return 4; }, true).units(), 101);
}

TEST(SprtJob, TakesAboutAsLongAsWasEstimated) {
  Random random(1);
  const v1::JobSpec spec =
      MatchSpec("sprt { elo0: 0 elo1: 30 alpha: 0.05 beta: 0.05 max_pairs: 100000 }");
  constexpr int kTests = 150;
  double pairs = 0;
  for (int i = 0; i < kTests; ++i)
    pairs += PlayOut(TestJob(spec), [&] { return DrawPair(ChancesAt(30), random); }).units();
  const double expected = ExpectedPairs({true, 0, 30, 0.05, 0.05}, 30, kDefaultPairDeviation);
  EXPECT_NEAR(pairs / kTests, expected, 0.2 * expected);
}

}  // namespace
}  // namespace leitai::test
