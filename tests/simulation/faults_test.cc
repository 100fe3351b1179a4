#include <google/protobuf/util/message_differencer.h>

#include "tests/simulation/faulty_fleet.h"

namespace leitai::test {
namespace {

// What one worker, undisturbed, would have reported.
v1::Job CalmReport(const KnownJob& known) {
  const std::unique_ptr<Job> job = Must(MakeJob(known.job.setup));
  std::set<uint64_t> seen;
  uint64_t units = 0;
  for (; !job->Finished(units); ++units) {
    const bool repeat = !seen.insert(Must(job->Check(units, known.results[units]))).second;
    Must(job->Count(units, known.results[units], repeat));
  }
  v1::Job report;
  report.set_units(units);
  job->DescribeProgress(report);
  job->DescribeResults(report);
  return report;
}

class Schedules : public testing::TestWithParam<int> {};

TEST_P(Schedules, NoneChangesAReportLosesAnAcknowledgedResultOrCountsOneTwice) {
  constexpr int kEach = 1000;
  const KnownJob reproducible("tournament { pairs: 14 }");
  const KnownJob timed(
      R"(engines { name: "c" builtin { name: "random" } limits { move_time { seconds: 99 } } }
                          tournament { pairs: 4 })");
  const KnownJob test(R"(sprt { elo0: -99 elo1: 99 alpha: 0.2 beta: 0.2 max_pairs: 30 })");
  const std::vector<const KnownJob*> all = {&reproducible, &timed, &test};
  std::map<const KnownJob*, v1::Job> calm;
  for (const KnownJob* known : all) calm[known] = CalmReport(*known);
  ASSERT_LT(calm[&test].units(), 30) << "the test must stop early to show anything";
  uint64_t revoked = 0;
  for (int seed = GetParam() * kEach; seed < (GetParam() + 1) * kEach; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    std::vector<const KnownJob*> jobs = {all[seed % 3]};
    if (seed % 4 == 0) jobs.push_back(all[(seed + 1) % 3]);
    FaultyFleet fleet(jobs, seed);
    fleet.Run();
    for (JobId id = 1; id <= jobs.size(); ++id) {
      const v1::Job report = fleet.Report(id);
      const v1::Job& expected = calm[jobs[id - 1]];
      const auto same = google::protobuf::util::MessageDifferencer::Equals;
      EXPECT_EQ(report.units(), expected.units());
      EXPECT_EQ(report.verdict(), expected.verdict());
      EXPECT_TRUE(same(report.tournament(), expected.tournament()) &&
                  same(report.sprt(), expected.sprt()));
      revoked += report.incidents().revoked_attempts();
    }
    if (HasFailure()) return;
  }
  EXPECT_GT(revoked, kEach / 2);
}

INSTANTIATE_TEST_SUITE_P(Faults, Schedules, testing::Range(0, 3));

}  // namespace
}  // namespace leitai::test
