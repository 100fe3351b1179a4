#include "worker/slots/work_queue.h"

#include <future>

#include "tests/support/support.h"

namespace leitai::test {
namespace {

v1::LeaseId IdOf(uint64_t job, uint64_t unit) {
  v1::LeaseId id;
  id.set_job(job);
  id.set_unit(unit);
  return id;
}

template <typename Messages>
std::vector<uint64_t> UnitsIn(const Messages& messages) {
  std::vector<uint64_t> units;
  for (const auto& message : messages) units.push_back(message.id().unit());
  return units;
}

class Queue : public testing::Test {
 protected:
  void Offer(uint64_t job) {
    v1::WorkResponse response;
    response.add_offers()->set_job(job);
    queue_.Apply(response);
  }

  void Answer(uint64_t job, int slots = 1) {
    v1::Answer answer;
    answer.set_job(job);
    answer.set_kind(v1::ANSWER_KIND_ACCEPTED);
    auto prepared = std::make_shared<PreparedJob>();
    prepared->slots = slots;
    queue_.Answer(answer, std::move(prepared));
  }

  void Accept(uint64_t job, int slots = 1) {
    Offer(job);
    ASSERT_EQ(queue_.TakeOffer(stop_).value().job(), job);
    Answer(job, slots);
    ASSERT_EQ(Sent().answers_size(), 1);
  }

  void Grant(uint64_t job, const std::vector<uint64_t>& units) {
    v1::WorkResponse response;
    for (const uint64_t unit : units) *response.add_leases()->mutable_id() = IdOf(job, unit);
    queue_.Apply(response);
  }

  void CloseJob(uint64_t job) {
    v1::WorkResponse response;
    response.add_closed_jobs(job);
    queue_.Apply(response);
  }

  // The unit that is next, or -1 if none can start.
  int64_t Take() {
    const auto assignment = queue_.TakeLease(stop_, forgotten_, 0s);
    return assignment ? static_cast<int64_t>(assignment->lease.id().unit()) : -1;
  }

  v1::WorkRequest Sent() { return queue_.TakeOutgoing({}); }

  WorkQueue queue_{2};
  std::atomic<bool> stop_ = false;
  uint64_t forgotten_ = 0;
};

TEST_F(Queue, JobsTakeTurnsAndEachPlaysItsLowestUnitFirst) {
  Accept(1);
  Accept(2);
  Grant(1, {7});
  Grant(2, {20});
  Grant(1, {3, 3});
  std::vector<int64_t> order;
  for (const uint64_t job : {1, 2, 1})
    queue_.Finish(IdOf(job, order.emplace_back(Take())), v1::UnitResult());
  EXPECT_THAT(order, ElementsAre(3, 20, 7));
  EXPECT_EQ(Take(), -1);
}

TEST_F(Queue, AUnitThatNeedsAllSlotsWaitsForThemAndIsNotOvertaken) {
  Accept(1);
  Accept(2, 2);
  Grant(1, {10});
  Grant(2, {20});
  Grant(1, {11});
  EXPECT_EQ(Take(), 10);
  EXPECT_EQ(Take(), -1);
  queue_.Finish(IdOf(1, 10), v1::UnitResult());
  EXPECT_EQ(Take(), 20);
  EXPECT_EQ(Take(), -1);
}

TEST_F(Queue, AResultIsSentOnEachNewStreamUntilItIsAcknowledged) {
  Accept(1);
  Grant(1, {0, 1});
  queue_.Finish(IdOf(1, Take()), v1::UnitResult());
  EXPECT_THAT(UnitsIn(Sent().deliveries()), ElementsAre(0));
  EXPECT_THAT(Sent().deliveries(), IsEmpty());

  v1::WorkRequest first;
  queue_.BeginStream(first);
  EXPECT_THAT(first.hello().jobs(), ElementsAre(1));
  EXPECT_EQ(first.hello().leases_size(), 2);
  EXPECT_THAT(UnitsIn(Sent().deliveries()), ElementsAre(0));

  v1::WorkResponse response;
  *response.add_acknowledged() = IdOf(1, 0);
  queue_.Apply(response);
  queue_.BeginStream(first);
  EXPECT_THAT(Sent().deliveries(), IsEmpty());
}

TEST_F(Queue, ARevokedLeaseIsStoppedOrNeverStarted) {
  Accept(1);
  Grant(1, {0, 1, 2});
  EXPECT_EQ(Take(), 0);
  v1::WorkResponse response;
  for (const uint64_t unit : {0, 1}) *response.add_revoked() = IdOf(1, unit);
  queue_.Apply(response);
  EXPECT_TRUE(stop_);
  queue_.Finish(IdOf(1, 0), absl::CancelledError());
  const v1::WorkRequest sent = Sent();
  EXPECT_THAT(UnitsIn(sent.releases()), ElementsAre(0));
  EXPECT_THAT(sent.answers(), IsEmpty());
  EXPECT_EQ(Take(), 2);
}

TEST_F(Queue, ALeaseOfAnUnknownJobIsHandedBack) {
  Grant(5, {4});
  EXPECT_EQ(Take(), -1);
  EXPECT_THAT(UnitsIn(Sent().releases()), ElementsAre(4));
}

TEST_F(Queue, AVoidAttemptKeepsItsJobAndAnyOtherFailureLeavesIt) {
  Accept(1);
  Grant(1, {0, 1, 2});
  queue_.Finish(IdOf(1, Take()), absl::AbortedError("the machine stalled"));
  EXPECT_EQ(Sent().releases(0).void_cause(), "the machine stalled");
  queue_.Finish(IdOf(1, Take()), Shortage("the disk is full"));
  EXPECT_THAT(Sent().answers(0).cause(), HasSubstr("the disk is full"));
  EXPECT_EQ(Take(), -1);
  EXPECT_EQ(Take(), -1);
}

TEST_F(Queue, AJobThatClosesWhileItIsPreparedIsNeverAccepted) {
  Offer(1);
  Offer(1);
  ASSERT_TRUE(queue_.TakeOffer(stop_));
  CloseJob(1);
  EXPECT_TRUE(stop_);
  Answer(1);
  EXPECT_THAT(Sent().answers(), IsEmpty());
  Offer(2);
  EXPECT_EQ(queue_.TakeOffer(stop_).value().job(), 2);
}

TEST_F(Queue, DrainingHandsBackWhatWaitsAndKeepsWhatIsInPlay) {
  Accept(1);
  Grant(1, {0, 1});
  EXPECT_EQ(Take(), 0);
  queue_.Drain();
  Grant(1, {2});
  const v1::WorkRequest sent = Sent();
  EXPECT_TRUE(sent.leaving());
  EXPECT_THAT(UnitsIn(sent.releases()), ElementsAre(1, 2));
  EXPECT_FALSE(stop_);

  queue_.Finish(IdOf(1, 0), v1::UnitResult());
  v1::WorkResponse response;
  *response.add_acknowledged() = Sent().deliveries(0).id();
  EXPECT_FALSE(queue_.settled());
  queue_.Apply(response);
  EXPECT_TRUE(queue_.settled());
}

TEST_F(Queue, ThreadsPlayEachLeaseOnceAndAllWakeWhenItCloses) {
  constexpr uint64_t kUnits = 2000;
  Accept(1);
  const auto play = [this] {
    std::atomic<bool> stop = false;
    uint64_t forgotten = 0;
    while (!queue_.closed()) {
      if (const auto next = queue_.TakeLease(stop, forgotten, std::nullopt))
        queue_.Finish(next->lease.id(), v1::UnitResult());
    }
  };
  const std::array threads = {std::async(std::launch::async, play),
                              std::async(std::launch::async, play)};
  std::vector<uint64_t> granted;
  for (uint64_t unit = 0; unit < kUnits; ++unit) Grant(1, {granted.emplace_back(unit)});
  std::vector<uint64_t> delivered;
  EXPECT_TRUE(Eventually([&] {
    std::ranges::move(UnitsIn(Sent().deliveries()), std::back_inserter(delivered));
    return delivered.size() >= kUnits;
  }));
  queue_.Close();
  std::ranges::sort(delivered);
  EXPECT_EQ(delivered, granted);
}

}  // namespace

}  // namespace leitai::test
