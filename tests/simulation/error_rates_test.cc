#include "tests/coordinator/fixtures.h"
#include "tests/simulation/simulation.h"

namespace leitai::test {
namespace {

constexpr int kTests = 1000;

// The share of tests with normalized bounds [0, 20] that reach `verdict`.
double ShareOf(v1::Verdict verdict, double true_elo, SimulatedTest::Counting counting, int tests) {
  const TestJob job(
      MatchSpec("sprt { elo0: 0 elo1: 20 alpha: 0.05 beta: 0.05 max_pairs: 1000000 }"));
  int reached = 0;
  for (int seed = 0; seed < tests; ++seed) {
    if (SimulatedTest(job.setup->spec, ChancesAt(true_elo), seed).Run(counting) == verdict)
      ++reached;
  }
  const double share = static_cast<double>(reached) / tests;
  std::cout << v1::Verdict_Name(verdict) << " at " << true_elo << ": " << share << "\n";
  return share;
}

// Three standard errors of a 5% rate.
const double kSamplingError = 3 * std::sqrt(0.05 * 0.95 / kTests);

TEST(ErrorRates, AnEqualEnginePassesAsOftenAsAlphaSays) {
  EXPECT_NEAR(ShareOf(v1::VERDICT_PASSED, 0, SimulatedTest::Counting::kPrefix, kTests), 0.05,
              kSamplingError);
}

TEST(ErrorRates, ABetterEngineFailsAsOftenAsBetaSays) {
  EXPECT_NEAR(ShareOf(v1::VERDICT_FAILED, 20, SimulatedTest::Counting::kPrefix, kTests), 0.05,
              kSamplingError);
}

TEST(ErrorRates, TheSameFleetWouldFoolACountInTheOrderOfArrival) {
  EXPECT_GT(ShareOf(v1::VERDICT_PASSED, 0, SimulatedTest::Counting::kAsTheyArrive, 50), 0.5);
}

TEST(Intervals, CoverTheTruthInNineteenTournamentsOfTwenty) {
  const TestJob job(
      MatchSpec(R"(engines { name: "c" builtin { name: "random" } } tournament { pairs: 500 })"));
  const Coverage coverage = SimulateCoverage(job.setup->spec, {70, -10, -60}, 10'000);
  std::cout << "pairings: " << coverage.pairings << ", ratings: " << coverage.ratings << "\n";
  EXPECT_NEAR(coverage.pairings, 0.95, 0.01);
  EXPECT_NEAR(coverage.ratings, 0.95, 0.01);
}

}  // namespace
}  // namespace leitai::test
