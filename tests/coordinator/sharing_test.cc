// Several jobs and unequal workers, under a clock.
#include <queue>

#include "coordinator/scheduler/scheduler.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

// Workers with one slot each, which play their leases in the order in which they came.
class Sharing : public testing::Test {
 protected:
  void Add(JobKey key, JobTerms terms, Duration unit_time) {
    scheduler_.AddJob(key, std::move(terms));
    unit_times_[key] = unit_time;
    for (WorkerId id = 0; id < kWorkers; ++id) scheduler_.Accept(id, key);
  }

  void SetUp() override {
    for (WorkerId id = 0; id < kWorkers; ++id) scheduler_.AddWorker(id, 1, id);
  }

  // Gives each job's share of the time that was worked.
  std::map<JobKey, double> Run(Duration time) {
    std::map<JobKey, double> shares;
    for (const TimePoint end = now_ + time; now_ < end; now_ += kTick) {
      const Scheduler::Decisions decisions = scheduler_.Decide(now_);
      for (const auto& [id, lease] : decisions.revoked) std::erase(queues_[id], lease);
      for (const auto& [id, lease] : decisions.granted) queues_[id].push_back(lease);
      for (auto& [id, queue] : queues_) {
        if (queue.empty() || id == frozen_) continue;
        const Lease lease = queue.front();
        shares[lease.job] += Seconds(kTick) / Seconds(time) / kWorkers;
        spent_[lease] += kTick;
        if (spent_[lease] < unit_times_[lease.job]) continue;
        queue.pop_front();
        if (scheduler_.Complete(id, lease, spent_.extract(lease).mapped())) Count(lease);
      }
    }
    return shares;
  }

  void Count(const Lease& lease) {
    complete_.insert({lease.job, lease.unit});
    while (complete_.erase({lease.job, prefixes_[lease.job]}) > 0) ++prefixes_[lease.job];
    scheduler_.Advance(lease.job, prefixes_[lease.job]);
  }

  static constexpr WorkerId kWorkers = 6;
  static constexpr Duration kTick = 100ms;

  Scheduler scheduler_{3s};
  TimePoint now_;
  std::optional<WorkerId> frozen_;
  std::map<JobKey, Duration> unit_times_;
  std::map<WorkerId, std::deque<Lease>> queues_;
  std::map<Lease, Duration> spent_;
  std::set<std::pair<JobKey, uint64_t>> complete_;
  std::map<JobKey, uint64_t> prefixes_;
};

TEST_F(Sharing, JobsGetTimeByTheirSharesWhateverTheLengthOfTheirGames) {
  Add(1, {.units = 1'000'000, .share = 1}, 200ms);
  Run(200s);
  Add(2, {.units = 1'000'000, .share = 3}, 5s);
  Run(30s);
  auto shares = Run(300s);
  EXPECT_NEAR(shares[1], 0.25, 0.04);
  EXPECT_NEAR(shares[2], 0.75, 0.04);
}

TEST_F(Sharing, AHigherPriorityTakesAllAndIsNotPaidBackAfterwards) {
  Add(1, {.units = 1'000'000}, 1s);
  Run(10s);
  Add(2, {.units = 1'000'000, .priority = 1}, 1s);
  Run(10s);
  EXPECT_NEAR(Run(200s)[2], 1, 0.01);
  scheduler_.Place(2, 0, 1);
  Run(60s);
  EXPECT_NEAR(Run(100s)[2], 0.5, 0.05);
}

TEST_F(Sharing, TheTailOfAReproducibleJobDoesNotWaitForAStraggler) {
  frozen_ = 0;
  Add(1, {.units = 60, .reproducible = true}, 1s);
  Add(2, {.units = 60}, 1s);
  Run(60s);
  EXPECT_EQ(prefixes_[1], 60);
  EXPECT_THAT(queues_[0], testing::Each(testing::Field(&Lease::job, 2)));
}

TEST_F(Sharing, ATimedUnitIsNeverRaced) {
  frozen_ = 0;
  Add(1, {.units = 60}, 1s);
  Run(60s);
  EXPECT_EQ(prefixes_[1], 0);
  EXPECT_EQ(scheduler_.LoadOf(1).leased, 1);
}

TEST_F(Sharing, ARetiredWorkerFinishesWhatItHasAndGetsNoMore) {
  Add(1, {.units = 1000}, 1s);
  Run(500ms);
  scheduler_.Retire(0);
  Run(10s);
  EXPECT_THAT(queues_[0], IsEmpty());
  EXPECT_GT(prefixes_[1], 20);
}

}  // namespace
}  // namespace leitai::test
