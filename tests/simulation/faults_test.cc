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

v1::JobSpec SmallSpec(const std::string& more) {
  return MatchSpec(R"(rules { key: "size" value: "7" } )" + more);
}

void ExpectCalmResults(const v1::Job& report, const v1::Job& calm) {
  const auto same = google::protobuf::util::MessageDifferencer::Equals;
  EXPECT_EQ(report.units(), calm.units());
  EXPECT_EQ(report.verdict(), calm.verdict());
  EXPECT_TRUE(same(report.tournament(), calm.tournament()) && same(report.sprt(), calm.sprt()));
}

class Schedules : public testing::TestWithParam<int> {};

TEST_P(Schedules, NoneChangesAReportLosesAnAcknowledgedResultOrCountsOneTwice) {
  constexpr int kEach = 1000;
  const KnownJob reproducible(SmallSpec("tournament { pairs: 14 }"));
  const KnownJob timed(SmallSpec(
      R"(engines { name: "c" builtin { name: "random" } limits { move_time { seconds: 99 } } }
                          tournament { pairs: 4 })"));
  const KnownJob test(
      SmallSpec(R"(sprt { elo0: -99 elo1: 99 alpha: 0.2 beta: 0.2 max_pairs: 30 })"));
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
      ExpectCalmResults(report, calm[jobs[id - 1]]);
      revoked += report.incidents().revoked_attempts();
    }
    if (HasFailure()) return;
  }
  EXPECT_GT(revoked, kEach / 2);
}

INSTANTIATE_TEST_SUITE_P(Faults, Schedules, testing::Range(0, 3));

// The jobs that a workflow makes, and its verdict, when nothing goes wrong.
v1::Job CalmWorkflow(const KnownJob& known) {
  std::map<std::string, v1::Job> finished;
  v1::Job report;
  while (true) {
    const Workflow::Decision decision =
        known.job.job->AsWorkflow()->Decide([&](const std::string& step) {
          return finished.contains(step) ? &finished.at(step) : nullptr;
        });
    report.set_verdict(decision.verdict);
    if (decision.steps.size() == finished.size()) return report;
    const Workflow::Step& next = decision.steps[finished.size()];
    const KnownJob& step = KnownJob::Of(Must(next.make({})).spec);
    v1::Job& job = finished[next.name] = CalmReport(step);
    job.set_state(v1::JOB_STATE_FINISHED);
    *job.mutable_spec() = step.job.setup->spec;
    // A workflow lists its jobs' engines by their versions, without their settings.
    for (v1::Engine& engine : *(*report.add_jobs() = job).mutable_spec()->mutable_engines())
      engine.clear_settings();
  }
}

TEST(Faults, NoneChangesTheJobsOrTheVerdictOfAWorkflow) {
  const auto stages = [](const std::string& new_engine, const std::string& base) {
    v1::JobSpec spec = SmallSpec(
        "stages { sprt { elo1: 99 alpha: 0.2 beta: 0.2 max_pairs: 30 } then { nodes: 9 } }");
    spec.mutable_engines(0)->mutable_builtin()->set_name(new_engine);
    spec.mutable_engines(1)->mutable_builtin()->set_name(base);
    return KnownJob(spec);
  };
  v1::JobSpec sweep = stages("runs", "random").job.setup->spec;
  for (const int seed : {1, 2}) {
    v1::JobSpec& variant = *sweep.add_variants()->mutable_spec() =
        stages("runs", "random").job.setup->spec;
    variant.set_seed(seed);
  }
  const std::array workflows = {stages("runs", "random"), stages("random", "runs"),
                                KnownJob(sweep)};
  const std::array calm = {CalmWorkflow(workflows[0]), CalmWorkflow(workflows[1]),
                           CalmWorkflow(workflows[2])};
  ASSERT_EQ(std::pair(calm[2].verdict(), calm[2].jobs_size()), std::pair(v1::VERDICT_PASSED, 4));
  ASSERT_EQ(std::pair(calm[0].verdict(), calm[0].jobs_size()), std::pair(v1::VERDICT_PASSED, 2));
  ASSERT_EQ(std::pair(calm[1].verdict(), calm[1].jobs_size()), std::pair(v1::VERDICT_FAILED, 1));
  const KnownJob beside(SmallSpec("tournament { pairs: 6 }"));

  for (int seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const int which = std::array{1, 0, 2, 0}[seed % 4];
    std::vector<const KnownJob*> jobs = {&workflows[which]};
    if (seed % 3 == 0) jobs.push_back(&beside);
    FaultyFleet fleet(jobs, seed);
    fleet.Run();
    const v1::Job report = fleet.Report(1);
    EXPECT_EQ(report.verdict(), calm[which].verdict());
    ASSERT_EQ(report.jobs_size(), calm[which].jobs_size());
    EXPECT_EQ(fleet.stored_jobs(), jobs.size() + report.jobs_size()) << "a job was made twice";
    for (int i = 0; i < report.jobs_size(); ++i) {
      EXPECT_EQ(report.jobs(i).spec().DebugString(), calm[which].jobs(i).spec().DebugString());
      ExpectCalmResults(report.jobs(i), calm[which].jobs(i));
    }
  }
}

}  // namespace
}  // namespace leitai::test
