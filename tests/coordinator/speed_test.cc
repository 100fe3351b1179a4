#include "tests/coordinator/fixtures.h"

namespace leitai::test {
namespace {

class SpeedJobTest : public testing::Test {
 protected:
  // The second engine's time against the first's, at depth 1 and at depth 3. Below 0 it is cut off.
  using Ratios = std::pair<double, double>;

  v1::Job Run(const std::function<Ratios()>& ratios, int extra_nodes = 0, int cpus = 1) {
    test_.emplace(MatchSpec(R"(openings { book {} }
                               speed { depths: [1, 3] cutoff { seconds: 1 } budget { nanos: 2000000 } precision: 0.01
                                       max_samples: 200 max_time { seconds: 100 } max_slowdown: 0.03 })"),
                  std::vector<Opening>{{"", "a1"}, {"", "a2"}, {"", "a3"}});
    v1::Job job;
    for (uint64_t unit = 0; !test_->job->Finished(unit); job.set_units(++unit)) {
      v1::UnitResult result;
      result.set_nanos(sample_time_.count());
      result.mutable_sample()->set_cpu(fmt::format("cpu {}", unit % cpus));
      const auto [shallow, deep] = ratios();
      const auto add = [&](int engine, int depth, double ratio) {
        v1::Measurement& measurement = *result.mutable_sample()->add_measurements();
        measurement.set_engine(engine);
        measurement.set_depth(depth);
        measurement.set_nanos(
            static_cast<int64_t>(1e6 * depth * depth * ratio * (1 + unit % cpus)));
        measurement.set_nodes(10 * depth * depth + engine * extra_nodes);
        measurement.set_cut_off(ratio < 0);
      };
      add(0, 1, 1), add(1, 1, shallow), add(1, 3, deep), add(0, 3, 1);
      Must(test_->job->Check(unit, result));
      Must(test_->job->Count(unit, result, false));
      if (unit > 0) continue;
      after_one_.set_state(v1::JOB_STATE_RUNNING);
      after_one_.set_units(1);
      test_->job->DescribeProgress(after_one_);
    }
    test_->job->DescribeProgress(job);
    test_->job->DescribeResults(job);
    return job;
  }

  std::optional<TestJob> test_;
  Duration sample_time_{};
  v1::Job after_one_;
};

TEST_F(SpeedJobTest, StopsAfterAWholePassOnceItIsPrecise) {
  const v1::Job job = Run([] { return Ratios{1.5, 1.02}; });
  EXPECT_EQ(job.units(), 21);
  EXPECT_EQ(job.verdict(), v1::VERDICT_PASSED);
  const v1::DepthSpeed& deep = job.speed().depths(3);
  EXPECT_NEAR(deep.ratio(), 1.02, 1e-6);
  EXPECT_NEAR(deep.nps(), 90 / 0.00918, 0.01);
  EXPECT_DOUBLE_EQ(deep.branching(), 3);
  EXPECT_EQ(job.speed().engines(1).budget_depth(), 1);
  EXPECT_TRUE(job.speed().engines(1).has_nodes_changed() &&
              !job.speed().engines(1).nodes_changed());
}

TEST_F(SpeedJobTest, TheGateFailsOnlyIfTheWholeIntervalIsBeyondIt) {
  const v1::Job slower = Run([] { return Ratios{1, 1.04}; }, 1);
  EXPECT_EQ(slower.verdict(), v1::VERDICT_FAILED);
  EXPECT_TRUE(slower.speed().engines(1).nodes_changed());
  bool high = false;
  const v1::Job noisy = Run([&] { return Ratios{1, (high = !high) ? 1.04 * 1.3 : 1.04 / 1.3}; });
  EXPECT_EQ(noisy.units(), 200);
  EXPECT_EQ(noisy.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_THAT(noisy.warnings(), ElementsAre(HasSubstr("a cap was reached")));
}

TEST_F(SpeedJobTest, StopsBeforeAPassThatWouldOverrunItsTime) {
  sample_time_ = 4s;
  bool high = false;
  EXPECT_EQ(Run([&] { return Ratios{1, (high = !high) ? 2 : 0.5}; }).units(), 24);
  EXPECT_THAT(after_one_.warnings(), IsEmpty());
}

TEST_F(SpeedJobTest, SaysAfterOneSampleThatTheFewestWillOverrunItsTime) {
  sample_time_ = 10s;
  const v1::Job job = Run([] { return Ratios{1, 1}; });
  EXPECT_THAT(after_one_.warnings(),
              ElementsAre(AllOf(HasSubstr("about 3m 30s"), HasSubstr("needs 21 samples"))));
  EXPECT_EQ(job.units(), 21);
  EXPECT_THAT(job.warnings(), IsEmpty());
}

TEST_F(SpeedJobTest, ADepthThatWasEverCutOffHasNoFiguresAndCannotPass) {
  int sample = 0;
  const v1::Job job = Run([&] { return Ratios{1, ++sample == 5 ? -1 : 1}; });
  EXPECT_TRUE(job.speed().depths(3).cut_off());
  EXPECT_FALSE(job.speed().depths(3).has_seconds());
  EXPECT_EQ(job.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_THAT(test_->job->Plan(30).sample().depth_counts(), ElementsAre(2, 1));
}

TEST_F(SpeedJobTest, NeverAveragesAcrossProcessors) {
  const v1::Job job = Run([] { return Ratios{1, 1}; }, 0, 2);
  ASSERT_EQ(job.speed().depths_size(), 8);
  EXPECT_NEAR(job.speed().depths(0).seconds(), 0.001, 1e-9);
  EXPECT_NEAR(job.speed().depths(4).seconds(), 0.002, 1e-9);
  EXPECT_GE(job.speed().engines(3).samples(), 20);
}

}  // namespace
}  // namespace leitai::test
