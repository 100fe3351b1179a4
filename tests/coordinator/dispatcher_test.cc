#include "tests/coordinator/dispatcher_fixture.h"

namespace leitai::test {
namespace {

TEST_F(DispatcherTest, StatisticsSeeOnlyTheGapFreePrefix) {
  Submit();
  const v1::WorkResponse leases = Join(1, 4).received;
  for (const auto& [unit, games] :
       std::vector<std::pair<int, int>>{{3, 0}, {1, 0}, {0, 4}, {1, 4}, {2, 8}}) {
    Deliver(1, leases.leases(unit));
    EXPECT_EQ(Stored().games(), games);
  }
  EXPECT_EQ(Stored().state(), v1::JOB_STATE_FINISHED);
  EXPECT_EQ(links_[1]->received.acknowledged_size(), 5);
  EXPECT_EQ(folder_.job_locks().OwnerOf(1), std::nullopt);
}

TEST_F(DispatcherTest, AResultIsAcknowledgedOnlyOnceItIsOnDisk) {
  Submit();
  FakeLink& link = Join(1, 1);
  Must(
      RawDatabase().RunScript("CREATE TRIGGER full BEFORE INSERT ON attempts BEGIN SELECT "
                              "RAISE(ABORT, 'disk is full'); END"));
  Deliver(1, link.received.leases(0));
  Pass(1s);
  EXPECT_THAT(link.received.acknowledged(), IsEmpty());
  EXPECT_THAT(dispatcher_->Describe(1, Detail::kProgress)->waiting(), HasSubstr("disk is full"));
  Must(RawDatabase().RunScript("DROP TRIGGER full"));
  Pass(1s);
  EXPECT_EQ(link.received.acknowledged_size(), 1);
  EXPECT_EQ(Stored().games(), 2);
}

TEST_F(DispatcherTest, ARevokedAttemptIsKeptAndNeverCounted) {
  Submit(R"(engines { name: "c" builtin { name: "random" } limits { move_time { seconds: 9 } } })");
  const v1::Lease old = Join(1, 1).received.leases(0);
  dispatcher_->sessions().Disconnect(1);
  const v1::Lease fresh = Join(2, 1).received.leases(0);
  EXPECT_EQ(Join(3, 1, {old}).received.revoked_size(), 1);
  Deliver(3, old);
  EXPECT_EQ(Stored().games(), 0);
  Deliver(2, fresh);
  EXPECT_EQ(Stored().games(), 2);
  std::vector<std::string> attempts;
  Must(store_.VisitAttempts(1, 0, [&](const v1::StoredUnit& unit) {
    attempts.push_back(fmt::format("{} {}", unit.worker(), unit.counted()));
    return true;
  }));
  EXPECT_THAT(attempts, ElementsAre("w3 false", "w2 true"));
  EXPECT_EQ(dispatcher_->Describe(1, Detail::kProgress)->incidents().revoked_attempts(), 1);
}

TEST_F(DispatcherTest, AUnitWithOnlyARevokedAttemptIsPlayedAgainAfterACrash) {
  Submit(R"(engines { name: "c" builtin { name: "random" } limits { move_time { seconds: 9 } } })");
  const v1::Lease old = Join(1, 1).received.leases(0);
  dispatcher_->sessions().Disconnect(1);
  Join(2, 1);
  const FakeLink& late = Join(3, 1, {old});
  Deliver(3, old);
  Pass(1s);
  ASSERT_EQ(late.received.acknowledged_size(), 1);
  Restart();
  EXPECT_EQ(Stored().games(), 0);
  const v1::Lease again = Join(4, 1).received.leases(0);
  EXPECT_EQ(again.id().unit(), old.id().unit());
  Deliver(4, again);
  EXPECT_EQ(Stored().games(), 2);
  std::vector<std::pair<std::string, v1::AttemptStatus>> attempts;
  Must(store_.VisitAttempts(1, 0, [&](const v1::StoredUnit& unit) {
    attempts.emplace_back(unit.worker(), unit.status());
    return true;
  }));
  EXPECT_THAT(attempts, ElementsAre(std::pair("w3", v1::ATTEMPT_STATUS_REVOKED),
                                    std::pair("w4", v1::ATTEMPT_STATUS_RESULT)));
}

TEST_F(DispatcherTest, ACrashLosesNoAcknowledgedResultAndCountsNoneTwice) {
  Submit();
  const v1::WorkResponse before = Join(1, 4).received;
  Deliver(1, before.leases(0));
  Deliver(1, before.leases(2));
  Restart();
  Join(2, 4, {before.leases().begin(), before.leases().end()});
  EXPECT_THAT(links_[2]->received.leases(), IsEmpty());
  for (const v1::Lease& lease : before.leases()) Deliver(2, lease);
  const v1::Job finished = Stored();
  EXPECT_EQ(finished.games(), 8);
  Must(RawDatabase().RunScript("DELETE FROM totals"));
  EXPECT_EQ(Stored().DebugString(), finished.DebugString());
}

TEST_F(DispatcherTest, ACrashKeepsTheIncidentsAndWarningsThatCameBeforeAResult) {
  Submit();
  const FakeLink& first = Join(1, 1);
  v1::WorkRequest request;
  *request.add_releases()->mutable_id() = first.received.leases(0).id();
  request.mutable_releases(0)->set_void_cause("the machine slept");
  dispatcher_->sessions().Receive(1, request.SerializeAsString(), now_);
  Pass(1ms);
  Deliver(1, first.received.leases(1));
  ASSERT_EQ(first.received.acknowledged_size(), 1);
  Restart();
  EXPECT_EQ(Stored().incidents().revoked_attempts(), 1);
  EXPECT_THAT(Stored().warnings(), testing::Contains(HasSubstr("the machine slept")));
}

TEST_F(DispatcherTest, AJobSaysThatItWaitsForALongBuild) {
  Submit();
  dispatcher_->sessions().Connect(1, std::make_shared<FakeLink>(), now_);
  v1::WorkRequest request;
  request.mutable_hello()->set_protocol_version(kProtocolVersion);
  request.mutable_hello()->set_name("builder");
  request.mutable_hello()->set_slots(1);
  dispatcher_->sessions().Receive(1, request.SerializeAsString(), now_);
  const auto waiting = [&] { return dispatcher_->Describe(1, Detail::kProgress)->waiting(); };
  Pass(1s);
  EXPECT_EQ(waiting(), "");
  Pass(3s);
  EXPECT_EQ(waiting(), "its engines are being fetched, built or examined");
  Join(2, 1);
  EXPECT_EQ(waiting(), "");
}

TEST_F(DispatcherTest, AResultThatComesInPartsIsStoredAsItWasChecked) {
  Submit();
  const v1::Delivery whole = Played(Join(1, 1).received.leases(0)).deliveries(0);
  v1::Delivery first = whole;
  v1::Delivery second;
  second.mutable_result()->mutable_games()->AddAllocated(
      first.mutable_result()->mutable_games()->ReleaseLast());
  v1::WorkRequest request;
  v1::WorkRequest::GetReflection()->MutableUnknownFields(&request)->AddLengthDelimited(
      v1::WorkRequest::kDeliveriesFieldNumber,
      first.SerializeAsString() + second.SerializeAsString());
  dispatcher_->sessions().Receive(1, request.SerializeAsString(), now_);
  Pass(100ms);
  std::string stored;
  Must(store_.VisitResult(
      1, 0, [&](const v1::StoredUnit& unit) { stored = unit.result().SerializeAsString(); }));
  EXPECT_EQ(stored, whole.result().SerializeAsString());
}

TEST_F(DispatcherTest, AResultWaitsWithIncidentsThatCannotBeStored) {
  Submit();
  Join(1, 1);
  Must(
      RawDatabase().RunScript("CREATE TRIGGER full BEFORE UPDATE ON jobs BEGIN SELECT "
                              "RAISE(ABORT, 'disk is full'); END"));
  dispatcher_->sessions().Disconnect(1);
  const FakeLink& second = Join(2, 1);
  Deliver(2, second.received.leases(0));
  EXPECT_THAT(second.received.acknowledged(), IsEmpty());
  Must(RawDatabase().RunScript("DROP TRIGGER full"));
  Pass(1s);
  EXPECT_EQ(second.received.acknowledged_size(), 1);
  EXPECT_EQ(Stored().incidents().revoked_attempts(), 1);
}

TEST_F(DispatcherTest, ASilentWorkersUnitsGoToAnotherButNotBecauseWeWereSuspended) {
  Submit("tournament { pairs: 1 }");
  const FakeLink& silent = Join(1, 1);
  const FakeLink& other = Join(2, 1);
  Pass(1000s);
  EXPECT_TRUE(silent.closed.ok());
  for (int second = 0; second < 21; ++second) {
    dispatcher_->sessions().Receive(2, "", now_);
    Pass(1s);
  }
  EXPECT_THAT(ErrorOf(silent.closed), HasSubstr("silent"));
  EXPECT_EQ(other.received.leases_size(), 1);
}

TEST_F(DispatcherTest, TheLaterOfTwoEqualPairsIsTheRepeatWhicheverArrivesFirst) {
  Submit(R"(openings { none {} } tournament { gauntlet: true pairs: 40 })");
  const v1::WorkResponse leases = Join(1, 40).received;
  for (int unit = 39; unit >= 0; --unit) Deliver(1, leases.leases(unit));
  std::set<std::string> seen;
  Must(store_.VisitAttempts(1, 0, [&](const v1::StoredUnit& unit) {
    EXPECT_EQ(unit.repeat(),
              !seen.insert(unit.result().games(0).moves() + unit.result().games(1).moves()).second);
    return true;
  }));
  EXPECT_LT(seen.size(), 10);
  EXPECT_EQ(Stored().tournament().repeats(), 40 - seen.size());
}

TEST_F(DispatcherTest, AWorkerOfAnotherProtocolIsToldBothVersions) {
  Submit();
  const auto link = std::make_shared<FakeLink>();
  dispatcher_->sessions().Connect(1, link, now_);
  v1::WorkRequest request;
  request.mutable_hello()->set_protocol_version(kProtocolVersion + 1);
  request.mutable_hello()->set_version("9.9.9");
  dispatcher_->sessions().Receive(1, request.SerializeAsString(), now_);
  EXPECT_THAT(ErrorOf(link->closed),
              testing::AllOf(HasSubstr("9.9.9"), HasSubstr(LeitaiVersion())));
}

TEST(Specs, OneWithAFieldOfANewerReleaseIsRefusedAndNotPlayedWithoutIt) {
  Submission submission{MatchSpec()};
  v1::Limits& limits = *submission.spec.mutable_engines(0)->mutable_limits();
  v1::Limits::GetReflection()->MutableUnknownFields(&limits)->AddVarint(99, 1);
  EXPECT_THAT(ErrorOf(CompleteSubmission(submission)), HasSubstr("newer"));
}

}  // namespace
}  // namespace leitai::test
