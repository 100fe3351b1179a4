#include "coordinator/scheduler/scheduler.h"

#include "base/random.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

constexpr JobKey kJob = 7;

class SchedulerTest : public testing::Test {
 protected:
  void Join(WorkerId id, int slots = 1) {
    scheduler_.AddWorker(id, slots);
    scheduler_.Accept(id, kJob);
  }

  // On the machine of its own number.
  void JoinFromMachine(WorkerId id, bool has_job = false) {
    scheduler_.AddWorker(id, 1, id);
    scheduler_.Return(id, kJob, has_job);
    scheduler_.Accept(id, kJob);
  }

  // Loses the one worker that is granted a unit now, and gives it.
  WorkerId LoseHolder() {
    EXPECT_THAT(Granted(), ElementsAre(0));
    EXPECT_THAT(last_.hopeless, IsEmpty());
    const WorkerId holder = last_.granted.at(0).worker;
    scheduler_.RemoveWorker(holder);
    return holder;
  }

  // The units that are granted now.
  std::vector<uint64_t> Granted() {
    last_ = scheduler_.Decide();
    std::vector<uint64_t> units;
    for (const Grant& grant : last_.granted) units.push_back(grant.lease.unit);
    return units;
  }

  Scheduler scheduler_;
  Scheduler::Decisions last_;
};

TEST_F(SchedulerTest, LostLeasesAreIssuedAgainLowestFirstAsNewAttempts) {
  scheduler_.AddJob(kJob, {.units = 100});
  Join(1, 2);
  EXPECT_THAT(Granted(), ElementsAre(0, 1));
  scheduler_.RemoveWorker(1);
  Join(2, 3);
  EXPECT_THAT(Granted(), ElementsAre(0, 1, 2));
  EXPECT_EQ(last_.granted[0].lease.attempt, 2);
}

TEST_F(SchedulerTest, ResentResultCountsOnce) {
  scheduler_.AddJob(kJob, {.units = 100, .reproducible = true});
  Join(1);
  Granted();
  EXPECT_TRUE(scheduler_.Complete(1, {kJob, 0, 1}, 1s));
  EXPECT_FALSE(scheduler_.Complete(1, {kJob, 0, 1}, 1s));
  scheduler_.Advance(kJob, 1);
  EXPECT_FALSE(scheduler_.Complete(1, {kJob, 0, 1}, 1s));
  EXPECT_FALSE(scheduler_.Complete(1, {kJob, 50, 1}, 1s));
}

TEST_F(SchedulerTest, OnlyAReproducibleUnitMayBeWonByItsOlderAttempt) {
  for (const bool reproducible : {false, true}) {
    scheduler_ = {};
    scheduler_.AddJob(kJob, {.units = 1, .reproducible = reproducible});
    Join(1);
    Granted();
    scheduler_.RemoveWorker(1);
    Join(2);
    Granted();
    Join(3);
    EXPECT_FALSE(scheduler_.Reclaim(3, {kJob, 0, 1}));
    EXPECT_EQ(scheduler_.Complete(3, {kJob, 0, 1}, 1s), reproducible);
    EXPECT_EQ(scheduler_.Decide().revoked.size(), reproducible ? 1 : 0);
    EXPECT_EQ(scheduler_.Complete(2, {kJob, 0, 2}, 1s), !reproducible);
  }
}

TEST_F(SchedulerTest, AfterARestartWorkersKeepTheirLeasesAndAttemptsStayNew) {
  scheduler_.AddJob(kJob, {.units = 10, .prefix = 2, .complete = {3}, .epoch = 1});
  Join(1, 3);
  EXPECT_TRUE(scheduler_.Reclaim(1, {kJob, 4, 1}));
  EXPECT_FALSE(scheduler_.Reclaim(1, {kJob, 3, 1}));
  EXPECT_THAT(Granted(), ElementsAre(2, 5));
  EXPECT_GT(last_.granted[0].lease.attempt, 1'000'000);
  EXPECT_TRUE(scheduler_.Complete(1, {kJob, 4, 1}, 1s));
}

TEST_F(SchedulerTest, ShortUnitsAreFetchedAheadButNotNearTheEnd) {
  for (const auto& [units, granted] : std::map<uint64_t, size_t>{{1000, 26}, {3, 1}}) {
    scheduler_ = {};
    scheduler_.AddJob(kJob, {.units = units});
    Join(1);
    Granted();
    scheduler_.Complete(1, {kJob, 0, 1}, 10ms);
    EXPECT_EQ(Granted().size(), granted);
  }
}

TEST_F(SchedulerTest, LeasesStopAWindowPastAMissingUnit) {
  scheduler_.AddJob(kJob, {.units = 1'000'000});
  Join(1);
  Granted();
  Join(2);
  uint64_t highest = 0;
  while (!Granted().empty()) {
    for (const Grant& grant : last_.granted) scheduler_.Complete(2, grant.lease, 1ms);
    highest = last_.granted.back().lease.unit;
  }
  EXPECT_EQ(highest, Scheduler::kMinWindow - 1);
  scheduler_.Complete(1, {kJob, 0, 1}, 1ms);
  scheduler_.Advance(kJob, highest + 1);
  EXPECT_THAT(Granted(), Not(IsEmpty()));
}

TEST_F(SchedulerTest, NoLeaseIsGrantedOrRestoredBeyondAJobsLookahead) {
  scheduler_.AddJob(kJob, {.units = 100, .epoch = 1, .lookahead = 3});
  Join(1, 8);
  EXPECT_FALSE(scheduler_.Reclaim(1, {kJob, 3, 1}));
  EXPECT_THAT(Granted(), ElementsAre(0, 1, 2));
  scheduler_.Complete(1, last_.granted[0].lease, 1s);
  EXPECT_THAT(Granted(), IsEmpty());
  scheduler_.Advance(kJob, 1);
  EXPECT_THAT(Granted(), ElementsAre(3));
}

TEST_F(SchedulerTest, NoLeaseReachesTheNextRound) {
  scheduler_.AddJob(kJob, {.units = 100, .epoch = 1, .horizon = 2});
  Join(1, 8);
  EXPECT_FALSE(scheduler_.Reclaim(1, {kJob, 2, 1}));
  EXPECT_THAT(Granted(), ElementsAre(0, 1));
  for (const Grant& grant : std::vector(last_.granted)) scheduler_.Complete(1, grant.lease, 1s);
  EXPECT_THAT(Granted(), IsEmpty());
  scheduler_.Advance(kJob, 2, 5);
  EXPECT_THAT(Granted(), ElementsAre(2, 3, 4));
}

TEST_F(SchedulerTest, AUnitThatKeepsKillingWorkersIsTriedAloneAndThenGivenUp) {
  scheduler_.AddJob(kJob, {.units = 100});
  for (int strikes = 0; strikes < Scheduler::kStrikesBeforeFailure; ++strikes) {
    Join(1, 4);
    EXPECT_EQ(Granted().size(), strikes < Scheduler::kStrikesBeforeAlone ? 4 : 1);
    EXPECT_THAT(last_.hopeless, IsEmpty());
    scheduler_.RemoveWorker(1);
  }
  EXPECT_EQ(scheduler_.Decide().hopeless.at(0).unit, 0);
}

TEST_F(SchedulerTest, OneOutageDoesNotPassAUnitFromDeadLinkToDeadLink) {
  scheduler_.AddJob(kJob, {.units = 1});
  for (WorkerId id = 1; id <= 20; ++id) JoinFromMachine(id);
  for (int strikes = 0; strikes < Scheduler::kStrikesBeforeAlone; ++strikes) LoseHolder();
  EXPECT_THAT(Granted(), IsEmpty());
  scheduler_.Hear(17);
  EXPECT_EQ(LoseHolder(), 17);
}

TEST_F(SchedulerTest, AUnitAvoidsEveryMachineThatDiedWithIt) {
  scheduler_.AddJob(kJob, {.units = 1});
  for (const WorkerId id : {1, 2}) {
    JoinFromMachine(id);
    LoseHolder();
  }
  for (const WorkerId id : {1, 2, 3}) JoinFromMachine(id);
  EXPECT_EQ(LoseHolder(), 3);
}

TEST_F(SchedulerTest, AWorkerThatOnlyLostItsLinkExcusesNoEarlierDeath) {
  scheduler_.AddJob(kJob, {.units = 1});
  for (int deaths = 0; deaths < Scheduler::kStrikesBeforeFailure; ++deaths) {
    JoinFromMachine(1);
    scheduler_.RemoveWorker(1);
    JoinFromMachine(1, true);
    LoseHolder();
  }
  EXPECT_EQ(scheduler_.Decide().hopeless.size(), 1);
}

TEST_F(SchedulerTest, AUnitTakesASlotForEachThreadAndJobsShareTheFleet) {
  scheduler_.AddJob(kJob, {.units = 100, .slots = 4});
  scheduler_.AddJob(8, {.units = 100});
  Join(1, 8);
  scheduler_.Accept(1, 8);
  EXPECT_THAT(Granted(), ElementsAre(0, 0, 1, 2, 3));
}

TEST_F(SchedulerTest, EveryUnitCountsExactlyOnceWhateverIsLostOrLate) {
  constexpr uint64_t kUnits = 60;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const bool reproducible = seed % 2 == 0;
    scheduler_ = {};
    scheduler_.AddJob(kJob, {.units = kUnits, .reproducible = reproducible});
    for (WorkerId id = 0; id < 3; ++id) Join(id, random.Between(1, 3));
    std::vector<Grant> in_flight;
    std::map<uint64_t, uint64_t> newest;
    std::set<uint64_t> counted;
    while (counted.size() < kUnits) {
      for (const Grant& grant : scheduler_.Decide().granted) {
        ASSERT_GT(grant.lease.attempt, newest[grant.lease.unit]);
        newest[grant.lease.unit] = grant.lease.attempt;
        in_flight.push_back(grant);
      }
      ASSERT_THAT(in_flight, Not(IsEmpty())) << "stalled, with seed " << seed;
      std::swap(in_flight[random.Below(in_flight.size())], in_flight.back());
      const auto [worker, lease] = in_flight.back();
      if (random.Below(10) == 0) {
        scheduler_.RemoveWorker(worker);
        Join(worker, 2);
        if (random.Below(2) == 0) scheduler_.Reclaim(worker, lease);
        continue;
      }
      if (random.Below(5) != 0) in_flight.pop_back();
      if (!scheduler_.Complete(worker, lease, 50ms)) continue;
      ASSERT_TRUE(counted.insert(lease.unit).second);
      ASSERT_TRUE(reproducible || lease.attempt == newest[lease.unit]);
    }
  }
}

}  // namespace
}  // namespace leitai::test
