#include "coordinator/core/dispatcher.h"

#include "base/log.h"
#include "coordinator/store/data_folder.h"
#include "proto/wire/convert.h"
#include "tests/coordinator/fixtures.h"

namespace leitai::test {
namespace {

// Keeps all that the coordinator has sent.
struct FakeLink final : WorkerLink {
  void Send(v1::WorkResponse response) override { received.MergeFrom(response); }
  void ReadNext() override {}
  void Close(const absl::Status& cause) override { closed = cause; }

  v1::WorkResponse received;
  absl::Status closed;
};

class DispatcherTest : public testing::Test {
 protected:
  static constexpr uint64_t kKey = 99;

  void Submit(const std::string& more = "") {
    SetLogLevel(LogLevel::kError);
    Submission submission{MatchSpec(more)};
    Must(CompleteSubmission(submission));
    StoredJob job{.key = kKey, .spec = submission.spec};
    Must(store_.AddJob(job, {}));
    setup_ = Must(ReadSpec(job.spec));
    Restart();
  }

  // As after a crash: nothing is saved.
  void Restart() {
    dispatcher_.emplace(store_, FleetOptions{}, [] {});
    Ledger ledger = Must(Ledger::Load(store_, 1, Ledger::Use::kPlay));
    ledger.stored().epoch = epoch_++;
    Must(dispatcher_->Start(std::move(ledger), *Must(folder_.LockJob(1, "here"))));
  }

  FakeLink& Join(WorkerId id, int slots, const std::vector<v1::Lease>& held = {}) {
    const auto link = links_[id] = std::make_shared<FakeLink>();
    dispatcher_->Connect(id, link, now_);
    v1::WorkRequest request;
    request.mutable_hello()->set_protocol_version(kProtocolVersion);
    request.mutable_hello()->set_name(fmt::format("w{}", id));
    request.mutable_hello()->set_slots(slots);
    for (const v1::Lease& lease : held) *request.mutable_hello()->add_leases() = lease.id();
    request.add_answers()->set_job(kKey);
    request.mutable_answers(0)->set_kind(v1::ANSWER_KIND_ACCEPTED);
    dispatcher_->Receive(id, request, now_);
    Pass(100ms);
    return *link;
  }

  v1::WorkRequest Played(const v1::Lease& lease) {
    v1::WorkRequest request;
    *request.add_deliveries()->mutable_id() = lease.id();
    *request.mutable_deliveries(0)->mutable_result() = PlayUnit(setup_, lease.task());
    return request;
  }

  void Deliver(WorkerId id, const v1::Lease& lease) {
    dispatcher_->Receive(id, Played(lease), now_);
    Pass(100ms);
  }

  void Pass(Duration time) { dispatcher_->Settle(now_ += time); }

  // As another process sees it.
  v1::Job Stored() {
    Store other = Must(folder_.Connect());
    return Must(Ledger::Load(other, 1, Ledger::Use::kRead)).Describe(Detail::kResults);
  }

  Database RawDatabase() const { return Must(Database::Open(folder_.path() / "leitai.db")); }

  Scratch scratch_;
  DataFolder folder_ = Must(DataFolder::Open(scratch_.Path("data")));
  Store store_ = Must(folder_.Connect());
  JobSetup setup_;
  std::optional<Dispatcher> dispatcher_;
  std::map<WorkerId, std::shared_ptr<FakeLink>> links_;
  TimePoint now_ = Now();
  uint32_t epoch_ = 0;
};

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
  EXPECT_EQ(folder_.OwnerOf(1), std::nullopt);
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
  dispatcher_->Disconnect(1);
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

TEST_F(DispatcherTest, ASilentWorkersUnitsGoToAnotherButNotBecauseWeWereSuspended) {
  Submit("tournament { pairs: 1 }");
  const FakeLink& silent = Join(1, 1);
  const FakeLink& other = Join(2, 1);
  Pass(1000s);
  EXPECT_TRUE(silent.closed.ok());
  for (int second = 0; second < 21; ++second) {
    dispatcher_->Receive(2, {}, now_);
    Pass(1s);
  }
  EXPECT_THAT(ErrorOf(silent.closed), HasSubstr("silent"));
  EXPECT_EQ(other.received.leases_size(), 1);
}

TEST_F(DispatcherTest, AFalseRecordIsNotStoredAndItsWorkerIsDismissed) {
  Submit();
  const FakeLink& link = Join(1, 1);
  v1::WorkRequest request = Played(link.received.leases(0));
  request.mutable_deliveries(0)->mutable_result()->mutable_games(0)->set_reason("hang");
  dispatcher_->Receive(1, request, now_);
  Pass(1s);
  EXPECT_THAT(ErrorOf(link.closed), HasSubstr("unit 0 (a against b)"));
  EXPECT_THAT(Stored().warnings(), ElementsAre(HasSubstr("was refused")));
  EXPECT_EQ(Join(2, 1).received.leases(0).id().unit(), 0);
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

TEST_F(DispatcherTest, ADatabaseOfANewerFormatIsRefused) {
  Must(RawDatabase().RunScript("PRAGMA user_version = 1000"));
  EXPECT_THAT(ErrorOf(DataFolder::Open(folder_.path())), HasSubstr("use a newer Leitai"));
}

}  // namespace
}  // namespace leitai::test
