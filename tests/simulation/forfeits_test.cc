#include "tests/simulation/forfeiting_fleet.h"

namespace leitai::test {
namespace {

constexpr const char* kTest =
    "sprt { model: ELO_MODEL_LOGISTIC elo0: 0 elo1: 60 alpha: 0.05 beta: 0.05 max_pairs: 1000 }";

struct Shares {
  std::map<v1::Verdict, double> verdicts;
  // Of the jobs that failed, and of those from which each machine was excluded.
  double failed = 0;
  std::map<std::string, double> excluded;
  double any_excluded = 0;
  double with_forfeits = 0;
};

Shares Simulate(const std::string& kind, const ForfeitingFleet::Chances& chances, int jobs) {
  Shares shares;
  for (int seed = 0; seed < jobs; ++seed) {
    const v1::Job job = ForfeitingFleet(kind, chances, seed).Run();
    const auto& endings = (job.has_sprt() ? job.sprt().match() : job.tournament()).endings();
    shares.verdicts[job.verdict()] += 1.0 / jobs;
    if (job.state() != v1::JOB_STATE_FINISHED) shares.failed += 1.0 / jobs;
    if (endings.contains(std::string(kCrash))) shares.with_forfeits += 1.0 / jobs;
    if (!job.incidents().exclusions().empty()) shares.any_excluded += 1.0 / jobs;
    for (const auto& [name, cause] : job.incidents().exclusions())
      shares.excluded[name] += 1.0 / jobs;
  }
  std::cout << fmt::format(
      "{} jobs: {:.3f} passed, {:.3f} failed the test, {:.3f} broke, {:.3f} lost a machine\n", jobs,
      shares.verdicts[v1::VERDICT_PASSED], shares.verdicts[v1::VERDICT_FAILED], shares.failed,
      shares.any_excluded);
  return shares;
}

// Three standard errors of a 5% rate.
double SamplingError(int jobs) { return 3 * std::sqrt(0.05 * 0.95 / jobs); }

TEST(Forfeits, AHealthyFleetKeepsAlphaAndItsMachines) {
  Shares shares = Simulate(kTest, {0.5, 0.05, {0, 0, 0, 0}}, 1000);
  EXPECT_NEAR(shares.verdicts[v1::VERDICT_PASSED], 0.05, SamplingError(1000));
  EXPECT_GT(shares.with_forfeits, 0.9);
  EXPECT_LT(shares.any_excluded, 0.005);
  EXPECT_EQ(shares.failed + shares.verdicts[v1::VERDICT_INCONCLUSIVE], 0);
}

TEST(Forfeits, AHealthyFleetKeepsBetaAndItsMachines) {
  Shares shares = Simulate(kTest, {ExpectedScore(60), 0.05, {0, 0, 0, 0}}, 1000);
  EXPECT_NEAR(shares.verdicts[v1::VERDICT_FAILED], 0.05, SamplingError(1000));
  EXPECT_LT(shares.any_excluded, 0.005);
  EXPECT_EQ(shares.failed + shares.verdicts[v1::VERDICT_INCONCLUSIVE], 0);
}

TEST(Forfeits, MachinesOnWhichAnEngineAlwaysCrashesLeaveAndBetaHolds) {
  for (const std::vector<double>& machines :
       {std::vector{1.0, 0.0, 0.0}, {1.0, 0.0}, {1.0, 1.0, 0.0}}) {
    Shares shares = Simulate(kTest, {ExpectedScore(60), 0, machines}, 300);
    EXPECT_LT(shares.verdicts[v1::VERDICT_FAILED], 0.05 + SamplingError(300));
    // A short test may end before that machine has played.
    EXPECT_GT(shares.excluded["m0"], 0.98);
    EXPECT_EQ(shares.excluded[fmt::format("m{}", machines.size() - 1)], 0);
    EXPECT_EQ(shares.failed + shares.with_forfeits, 0);
  }
}

TEST(Forfeits, AMachineOnWhichAnEngineSometimesCrashesDecidesNoTest) {
  Shares shares = Simulate(kTest, {ExpectedScore(60), 0, {0.3, 0, 0}}, 300);
  EXPECT_LT(shares.verdicts[v1::VERDICT_FAILED], 0.05 + SamplingError(300));
  EXPECT_EQ(shares.failed, 0);
}

TEST(Forfeits, AShortMatchLosesTheGamesOfAMachineThatOnlyCrashes) {
  EXPECT_EQ(Simulate("tournament { pairs: 50 }", {0.5, 0, {1, 0, 0}}, 200).with_forfeits, 0);
}

TEST(Forfeits, AnEngineThatCrashesOnEveryMachineStillLoses) {
  for (const size_t machines : {1, 3, 30}) {
    Shares shares = Simulate(kTest, {ExpectedScore(60), 0, std::vector(machines, 0.3)}, 100);
    EXPECT_GT(shares.verdicts[v1::VERDICT_FAILED], 0.98) << machines;
    EXPECT_LT(shares.any_excluded, 0.05) << machines;
  }
  Shares always = Simulate(kTest, {0.5, 0, {1, 1, 1}}, 100);
  EXPECT_EQ(always.verdicts[v1::VERDICT_PASSED] + always.verdicts[v1::VERDICT_INCONCLUSIVE], 0);
  EXPECT_EQ(always.any_excluded, 0);
}

}  // namespace
}  // namespace leitai::test
