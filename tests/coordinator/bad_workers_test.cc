#include "tests/coordinator/dispatcher_fixture.h"

namespace leitai::test {
namespace {

class BadWorkers : public DispatcherTest {
 protected:
  void DeliverFalseRecord(WorkerId id) {
    v1::WorkRequest request = Played(links_[id]->received.leases(0));
    request.mutable_deliveries(0)->mutable_result()->mutable_games(0)->set_reason("hang");
    dispatcher_->sessions().Receive(id, request.SerializeAsString(), now_);
    Pass(1s);
  }
};

TEST_F(BadWorkers, OneWhoseRecordFailsReplayIsInQuarantineAcrossRestartsUntilItIsReleased) {
  Submit();
  const FakeLink& link = Join(1, 2);
  DeliverFalseRecord(1);
  EXPECT_THAT(link.received.notice(), HasSubstr("unit 0 (a against b)"));
  EXPECT_THAT(Stored().warnings(), ElementsAre(HasSubstr("quarantine")));
  Deliver(1, link.received.leases(1));
  EXPECT_EQ(link.received.leases_size(), 2);
  EXPECT_EQ(Join(2, 2).received.leases(1).id().unit(), 1);
  EXPECT_THAT(Must(store_.UnitsWithResults(1, 0)), IsEmpty());

  Restart();
  EXPECT_EQ(dispatcher_->Workers(now_).at(0).state(), v1::WORKER_STATE_QUARANTINED);
  const FakeLink& again = Join(1, 1);
  EXPECT_THAT(again.received.offers(), IsEmpty());
  EXPECT_THAT(again.received.leases(), IsEmpty());
  EXPECT_THAT(dispatcher_->Describe(1, Detail::kProgress)->waiting(), HasSubstr("quarantine"));
  Must(dispatcher_->quarantine().Release("w1"));
  Pass(1s);
  EXPECT_EQ(again.received.offers_size(), 1);
  EXPECT_THAT(Must(store_.Quarantined()), IsEmpty());
}

TEST_F(BadWorkers, OneLosesItsEarlierGamesOnceAnotherPlaysTheUnitThatItGotWrong) {
  Submit();
  const FakeLink& bad = Join(1, 2);
  Deliver(1, bad.received.leases(1));
  DeliverFalseRecord(1);
  EXPECT_THAT(Must(store_.UnitsWithResults(1, 0)), ElementsAre(1));
  Deliver(2, Join(2, 1).received.leases(0));
  Pass(1s);
  EXPECT_THAT(Must(store_.UnitsWithResults(1, 0)), ElementsAre(0));
  EXPECT_THAT(Stored().warnings(0), HasSubstr("worker w1 left the job"));
}

TEST_F(BadWorkers, OneThatPlaysDifferentlyFromTwoOthersIsExcluded) {
  options_.verified_share = 1;
  Submit("tournament { pairs: 1000 }");
  std::map<WorkerId, int> played;
  for (WorkerId id = 1; id <= 3; ++id) Join(id, 1);
  for (int turn = 0; Stored().incidents().exclusions().empty(); ++turn) {
    ASSERT_LT(turn, 300);
    const WorkerId id = 1 + turn % 3;
    if (played[id] == links_[id]->received.leases_size()) continue;
    v1::WorkRequest request = Played(links_[id]->received.leases(played[id]++));
    if (id == 2)
      request.mutable_deliveries(0)
          ->mutable_result()
          ->mutable_games(1)
          ->mutable_figures()
          ->set_nodes(0, 1);
    dispatcher_->sessions().Receive(id, request.SerializeAsString(), now_);
    Pass(100ms);
  }
  EXPECT_THAT(Stored().incidents().exclusions(), ElementsAre(testing::Key("w2")));
  EXPECT_THAT(Must(store_.UnitsOfWorker(1, "w2")), IsEmpty());
}

TEST_F(BadWorkers, OneThatKeepsDyingLeavesItsUnitToAnotherMachine) {
  Submit("tournament { pairs: 100 }");
  const FakeLink& healthy = Join(1, 1);
  for (int death = 0; death < 3 * Scheduler::kStrikesBeforeFailure; ++death) {
    Join(2, 1);
    dispatcher_->sessions().Disconnect(2);
  }
  Deliver(1, healthy.received.leases(0));
  EXPECT_EQ(healthy.received.leases(1).id().unit(), 1);
  EXPECT_EQ(Stored().state(), v1::JOB_STATE_RUNNING);
}

TEST_F(BadWorkers, LinksThatKeepBreakingDoNotFailTheJob) {
  Submit("tournament { pairs: 1 }");
  Join(1, 1);
  Join(2, 1);
  // The unit has moved to the other worker each time that its holder is back.
  for (int cut = 0; cut < 3 * Scheduler::kStrikesBeforeFailure; ++cut) {
    const WorkerId holder = 1 + cut % 2;
    ASSERT_EQ(links_[holder]->received.leases_size(), 1) << cut;
    const v1::Lease held = links_[holder]->received.leases(0);
    dispatcher_->sessions().Disconnect(holder);
    Pass(100ms);
    Join(holder, 1, {held});
  }
  Deliver(2, links_[2]->received.leases(0));
  EXPECT_EQ(Stored().state(), v1::JOB_STATE_FINISHED);
}

TEST_F(BadWorkers, OneThatRunsNoProgramsIsNotToldTheValuesOfTheirVariables) {
  Submit(fmt::format(R"(engines {{ name: "c" limits {{ depth: 1 }} program {{
                          file {{ path: "/c" sha256: "{}" }} environment: "KEY=secret" }} }})",
                     std::string(64, '0')));
  EXPECT_THAT(Join(1, 1).received.offers(0).spec().engines(2).program().environment(),
              ElementsAre("KEY="));
}

TEST_F(BadWorkers, ALocalOneIsDismissedAndNotHeldAgainstLaterRuns) {
  options_.is_private = true;
  Submit();
  const FakeLink& link = Join(1, 1);
  DeliverFalseRecord(1);
  EXPECT_THAT(ErrorOf(link.closed), HasSubstr("was refused"));
  EXPECT_THAT(Must(store_.Quarantined()), IsEmpty());
  EXPECT_EQ(Join(2, 1).received.leases(0).id().unit(), 0);
}

TEST_F(BadWorkers, ALegalGameThatAnotherWorkerPlaysDifferentlyFlagsBothAndStillCounts) {
  options_.verified_share = 1;
  Submit("tournament { pairs: 100 }");
  const FakeLink& first = Join(1, 2);
  const FakeLink& second = Join(2, 1);
  Deliver(1, first.received.leases(0));
  v1::WorkRequest doctored = Played(first.received.leases(1));
  doctored.mutable_deliveries(0)->mutable_result()->mutable_games(1)->mutable_figures()->set_nodes(
      0, 1);
  dispatcher_->sessions().Receive(1, doctored.SerializeAsString(), now_);
  const auto verified = [&] {
    return dispatcher_->Describe(1, Detail::kProgress)->incidents().verified_units();
  };
  for (int next = 0; verified() < 2; ++next) {
    Pass(1s);
    ASSERT_LT(next, second.received.leases_size());
    Deliver(2, second.received.leases(next));
  }
  Restart();
  const v1::Job job = Stored();
  EXPECT_EQ(job.incidents().mismatched_units(), 1);
  EXPECT_EQ(job.flagged_workers_size(), 2);
  EXPECT_GE(job.units(), 3);
  std::vector<std::string> attempts;
  Must(store_.VisitAttempts(1, 1, [&](const v1::StoredUnit& unit) {
    if (unit.number() == 1)
      attempts.push_back(unit.worker() + " " + v1::AttemptStatus_Name(unit.status()));
    return true;
  }));
  EXPECT_THAT(attempts, ElementsAre("w1 ATTEMPT_STATUS_RESULT", "w2 ATTEMPT_STATUS_MISMATCH"));
}

v1::UnitResult PairWithForfeits(int forfeits) {
  v1::UnitResult result;
  for (int game = 0; game < 2; ++game)
    result.add_games()->set_reason(game < forfeits ? "crash" : "five");
  return result;
}

// The workers that are flagged when one of 50 forfeits at `odd_rate`, and the rest at `rate`.
std::vector<v1::FlaggedWorker> FlaggedAt(double rate, double odd_rate, uint64_t seed) {
  Random random(seed);
  WorkerTally tally;
  for (int pair = 0; pair < 5000; ++pair) {
    const bool fails = random.Fraction() < (pair % 50 == 0 ? odd_rate : rate);
    tally.Count(fmt::format("w{}", pair % 50), PairWithForfeits(fails ? 2 : 0), false);
  }
  WorkerTally restored;
  EXPECT_TRUE(restored.Restore(tally.Save()));
  return restored.Flagged();
}

TEST(Forfeits, FlagAWorkerFarAboveTheFleetAndNoneWhenAllAreAlike) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_THAT(FlaggedAt(0.01, 0.01, seed), IsEmpty());
    EXPECT_THAT(FlaggedAt(0.4, 0.4, seed), IsEmpty());
    EXPECT_THAT(FlaggedAt(0.01, 0.25, seed),
                ElementsAre(testing::Property(&v1::FlaggedWorker::name, "w0")));
  }
}

}  // namespace
}  // namespace leitai::test
