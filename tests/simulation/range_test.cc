// Bisections and histories of simulated commits.
#include <iostream>

#include "tests/simulation/simulated_range.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

constexpr const char* kByStrength = "bisect { by: MEASURE_STRENGTH min_elo: 10 max_pairs: 50000 }";
constexpr const char* kBySpeed = "bisect { by: MEASURE_SPEED min_elo: 10 max_pairs: 1 }";

// From each of these commits on, the engine has gained so much Elo.
std::vector<SimulatedCommit> CommitsWith(int count, const std::map<int, double>& changes) {
  std::vector<SimulatedCommit> commits(count);
  for (const auto& [first, elo] : changes) {
    for (int commit = first; commit < count; ++commit) commits[commit].elo += elo;
  }
  return commits;
}

std::vector<int> SuspectsOf(const v1::Job& job) {
  std::vector<int> commits;
  for (const v1::Suspect& suspect : job.bisect().suspects())
    commits.push_back(CommitOfHash(suspect.commit()));
  return commits;
}

struct BisectionCost {
  double right = 0;
  double games = 0;
};

// The ends and then five halves, each by Wald's test between no loss and the true one. It knows the
// size of the loss and the games' distribution, which a user would not.
BisectionCost PlainBisection(double elo, double error_rate, int runs) {
  const double weaker = ExpectedScore(-elo);
  const std::array<double, 3> log_ratios = {std::log((0.9 - weaker) / 0.4), 0,
                                            std::log((weaker - 0.1) / 0.4)};
  Random random(1);
  BisectionCost cost;
  const auto finds_loss = [&](bool has_loss) {
    double llr = 0;
    for (; std::abs(llr) < std::log((1 - error_rate) / error_rate); cost.games += 1.0 / runs) {
      const double luck = random.Fraction() - (has_loss ? weaker : 0.5);
      llr += log_ratios[luck < -0.1 ? 2 : luck < 0.1 ? 1 : 0];
    }
    return llr > 0;
  };
  for (int run = 0; run < runs; ++run) {
    const int culprit = 1 + run % 32;
    int good = 0;
    int bad = finds_loss(true) ? 32 : 0;
    while (bad - good > 1) {
      const int middle = (good + bad) / 2;
      (finds_loss(good < culprit && culprit <= middle) ? bad : good) = middle;
    }
    if (bad == culprit) cost.right += 1.0 / runs;
  }
  return cost;
}

TEST(Bisect, NamesALossOf30EloAmong32CommitsInFewerGamesThanTestsInTurn) {
  constexpr int kRuns = 1000;
  BisectionCost ours;
  for (int run = 0; run < kRuns; ++run) {
    const int culprit = 1 + run % 32;
    const v1::Job job = SimulatedRange(kByStrength, CommitsWith(33, {{culprit, -30}}), run).Run();
    if (job.bisect().commit() == HashOfCommit(culprit)) ours.right += 1.0 / kRuns;
    ours.games += static_cast<double>(job.games()) / kRuns;
  }
  BisectionCost plain;
  for (double rate = 0.03; plain.right < ours.right && rate > 1e-5; rate /= 1.2)
    plain = PlainBisection(30, rate, 4 * kRuns);
  std::cout << fmt::format("{:.1f}% right in {:.0f} games; plain bisection {:.1f}% in {:.0f}\n",
                           100 * ours.right, ours.games, 100 * plain.right, plain.games);
  EXPECT_GE(ours.right, 0.93);
  EXPECT_LE(ours.games, 0.75 * plain.games);
}

TEST(Bisect, SeldomBlamesACommitWhereNothingChanged) {
  int blamed = 0;
  int cleared = 0;
  for (int run = 0; run < 1000; ++run) {
    const v1::BisectReport report =
        SimulatedRange(kByStrength, CommitsWith(33, {}), run).Run().bisect();
    blamed += report.commit().empty() ? 0 : 1;
    cleared += report.finding() == v1::BISECT_FINDING_NO_LOSS ? 1 : 0;
  }
  std::cout << blamed << " blamed and " << cleared << " cleared, of 1000\n";
  EXPECT_LE(blamed, 50);
  EXPECT_GE(cleared, 950);
}

TEST(Bisect, TellsASlideFromOneOrTwoBadCommits) {
  std::map<int, double> slide;
  for (int commit = 1; commit <= 32; ++commit) slide[commit] = -2.5;
  int slides = 0;
  int found_one = 0;
  for (int run = 0; run < 40; ++run) {
    slides += SimulatedRange(kByStrength, CommitsWith(33, slide), run).Run().bisect().finding() ==
                      v1::BISECT_FINDING_SLIDE
                  ? 1
                  : 0;
    const std::string named =
        SimulatedRange(kByStrength, CommitsWith(33, {{5, -40}, {27, -40}}), run)
            .Run()
            .bisect()
            .commit();
    found_one += named == HashOfCommit(5) || named == HashOfCommit(27) ? 1 : 0;
  }
  std::cout << slides << " slides and " << found_one << " of two culprits, of 40\n";
  EXPECT_GE(slides, 34);
  EXPECT_GE(found_one, 34);
}

TEST(Bisect, StepsRoundCommitsThatDoNotBuildAndNamesThoseThatHideTheLoss) {
  std::vector<SimulatedCommit> commits = CommitsWith(20, {{11, -150}});
  for (const int broken : {0, 4, 9, 10, 19}) commits[broken].builds = false;
  const v1::Job job = SimulatedRange(kByStrength, commits, 1).Run();
  EXPECT_EQ(job.bisect().finding(), v1::BISECT_FINDING_SUSPECTS);
  EXPECT_EQ(job.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_THAT(SuspectsOf(job), ElementsAre(9, 10, 11));
  EXPECT_LT(job.bisect().builds(), 15);

  for (int commit = 0; commit < 20; ++commit) commits[commit].builds = commit >= 10;
  EXPECT_EQ(SimulatedRange(kByStrength, commits, 1).Run().bisect().commit(), HashOfCommit(11));
  EXPECT_EQ(
      SimulatedRange("history { by: MEASURE_STRENGTH pairs: 200 }", commits, 1).Run().verdict(),
      v1::VERDICT_FAILED);

  for (SimulatedCommit& commit : commits) commit.builds = false;
  EXPECT_EQ(SimulatedRange("history { by: MEASURE_STRENGTH pairs: 1 }", commits, 1).Run().state(),
            v1::JOB_STATE_FAILED);
  EXPECT_EQ(SimulatedRange(kByStrength, commits, 1).Run().state(), v1::JOB_STATE_FAILED);
}

TEST(Bisect, PlaysNoGamesBetweenCommitsThatAreOneProgram) {
  std::vector<SimulatedCommit> commits = CommitsWith(33, {{13, -60}});
  for (int commit = 0; commit < 33; ++commit) commits[commit].program = commit < 13 ? 1 : 2;
  SimulatedRange range(kByStrength, commits, 1);
  EXPECT_EQ(range.Run().bisect().commit(), HashOfCommit(13));
  for (const auto& [name, job] : range.jobs()) {
    if (job.games() == 0) continue;
    EXPECT_NE(job.spec().engines(0).profile().build_sha256(),
              job.spec().engines(1).profile().build_sha256());
  }
  const v1::Job same =
      SimulatedRange(kByStrength, {{.program = 1}, {.program = 2}, {.program = 1}}, 1).Run();
  EXPECT_EQ(same.bisect().finding(), v1::BISECT_FINDING_NO_LOSS);
  EXPECT_EQ(same.games(), 0);
}

TEST(Bisect, NamesTheSuspectsAtItsCap) {
  int held = 0;
  for (int run = 0; run < 200; ++run) {
    const int culprit = 1 + run % 32;
    const v1::Job job = SimulatedRange("bisect { by: MEASURE_STRENGTH min_elo: 10 max_pairs: 70 }",
                                       CommitsWith(33, {{culprit, -200}}), run)
                            .Run();
    EXPECT_EQ(job.verdict(), v1::VERDICT_INCONCLUSIVE);
    EXPECT_EQ(job.games(), 140);
    EXPECT_EQ(job.bisect().commit(), "");
    held += static_cast<int>(std::ranges::count(SuspectsOf(job), culprit));
  }
  EXPECT_GE(held, 186);
}

TEST(Bisect, FindsTheCommitThatSlowedTheSearchAndWarnsOfASecond) {
  for (const double ratio : {1.06, 1.3, 4.0}) {
    for (int culprit = 1; culprit < 16; ++culprit) {
      std::vector<SimulatedCommit> commits(16);
      for (int commit = culprit; commit < 16; ++commit) commits[commit].seconds *= ratio;
      const v1::Job job = SimulatedRange(kBySpeed, commits, culprit).Run();
      EXPECT_EQ(job.bisect().commit(), HashOfCommit(culprit)) << ratio;
      EXPECT_THAT(job.warnings(), IsEmpty());
    }
  }
  std::vector<SimulatedCommit> twice(16);
  EXPECT_EQ(SimulatedRange(kBySpeed, twice, 1).Run().bisect().finding(),
            v1::BISECT_FINDING_NO_LOSS);
  for (int commit = 0; commit < 16; ++commit)
    twice[commit].seconds *= (commit >= 3 ? 1.3 : 1) * (commit >= 12 ? 1.3 : 1);
  const v1::Job job = SimulatedRange(kBySpeed, twice, 1).Run();
  EXPECT_THAT(job.bisect().commit(), testing::AnyOf(HashOfCommit(3), HashOfCommit(12)));
  EXPECT_THAT(job.warnings(), ElementsAre(HasSubstr("lost clearly more")));
}

TEST(History, SeldomMarksAChangeWhereThereIsNoneAndItsIntervalsHold) {
  constexpr int kRuns = 1000;
  int marked = 0;
  int held = 0;
  for (int run = 0; run < kRuns; ++run) {
    const v1::HistoryReport report =
        SimulatedRange("history { by: MEASURE_STRENGTH pairs: 50 }", CommitsWith(33, {}), run)
            .Run()
            .history();
    marked += report.changes().empty() && report.drifts().empty() ? 0 : 1;
    const v1::CommitStanding& row = report.commits(1 + run % 32);
    held += std::abs(row.elo()) <= row.elo_error() ? 1 : 0;
  }
  std::cout << marked << " marked and " << held << " held, of 1000\n";
  EXPECT_LE(marked, 50);
  EXPECT_GE(held, 930);
}

TEST(History, NorDoesNoiseInTheTimesMarkOne) {
  int marked = 0;
  for (int run = 0; run < 40; ++run)
    marked += SimulatedRange("history { by: MEASURE_BOTH pairs: 20 }", CommitsWith(9, {}), run)
                          .Run()
                          .verdict() == v1::VERDICT_PASSED
                  ? 0
                  : 1;
  EXPECT_LE(marked, 2);
}

TEST(History, MarksRealChangesAndFailsOnlyWhileALossStands) {
  const char* kind = "history { by: MEASURE_BOTH pairs: 500 }";
  std::vector<SimulatedCommit> commits = CommitsWith(12, {{3, -80}, {9, 80}});
  commits[5].builds = false;
  commits[6].program = commits[7].program = 1;
  const v1::Job mended = SimulatedRange(kind, commits, 1).Run();
  EXPECT_EQ(mended.verdict(), v1::VERDICT_PASSED);
  ASSERT_EQ(mended.history().changes_size(), 2);
  EXPECT_EQ(mended.history().changes(0).commit(), HashOfCommit(3));
  EXPECT_NEAR(mended.history().changes(0).size(), -80, 30);
  EXPECT_EQ(mended.history().commits(5).error(), "cannot build");
  EXPECT_FALSE(mended.history().commits(5).has_elo());
  EXPECT_TRUE(mended.history().commits(7).same_program());
  EXPECT_EQ(mended.history().commits(7).elo(), mended.history().commits(6).elo());

  commits[11].seconds *= 1.2;
  const v1::Job slowed = SimulatedRange(kind, commits, 1).Run();
  EXPECT_EQ(slowed.verdict(), v1::VERDICT_FAILED);
  EXPECT_EQ(slowed.history().changes(2).what(), "speed");
  EXPECT_NEAR(slowed.history().commits(11).time_ratio(), 1.2, 0.04);

  commits[11].builds = false;
  EXPECT_EQ(SimulatedRange(kind, commits, 1).Run().verdict(), v1::VERDICT_INCONCLUSIVE);
}

TEST(History, OneGainMakesUpForOnlyOneOfTwoLosses) {
  const v1::Job job = SimulatedRange("history { by: MEASURE_STRENGTH pairs: 500 }",
                                     CommitsWith(5, {{1, -100}, {2, -100}, {3, 100}}), 1)
                          .Run();
  EXPECT_EQ(job.verdict(), v1::VERDICT_FAILED);
  ASSERT_EQ(job.history().changes_size(), 3);
  EXPECT_TRUE(job.history().changes(0).is_regression());
  EXPECT_FALSE(job.history().changes(1).is_regression());
}

TEST(History, AMarkedGainDoesNotHideASlide) {
  std::map<int, double> changes = {{1, 80}};
  for (int commit = 2; commit <= 32; ++commit) changes[commit] = -6;
  const v1::Job job =
      SimulatedRange("history { by: MEASURE_STRENGTH pairs: 500 }", CommitsWith(33, changes), 1)
          .Run();
  EXPECT_EQ(job.history().changes_size(), 1);
  EXPECT_EQ(job.verdict(), v1::VERDICT_FAILED);
}

TEST(History, ACommitThatIsTooSlowToTimeDoesNotPass) {
  std::vector<SimulatedCommit> commits = CommitsWith(3, {});
  commits[2].seconds = 100;
  const v1::Job job = SimulatedRange("history { by: MEASURE_SPEED pairs: 1 }", commits, 1).Run();
  EXPECT_EQ(job.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_THAT(job.warnings(), testing::Contains(HasSubstr("could not be timed")));
}

TEST(History, FailsOnASlideThatNoCommitShows) {
  std::map<int, double> slide;
  for (int commit = 1; commit <= 32; ++commit) slide[commit] = -4;
  const v1::Job job =
      SimulatedRange("history { by: MEASURE_STRENGTH pairs: 500 }", CommitsWith(33, slide), 1)
          .Run();
  EXPECT_THAT(job.history().changes(), IsEmpty());
  ASSERT_EQ(job.history().drifts_size(), 1);
  EXPECT_NEAR(job.history().drifts(0).size(), -128, 40);
  EXPECT_EQ(job.verdict(), v1::VERDICT_FAILED);
}

}  // namespace
}  // namespace leitai::test
