// The whole coordinator but for its network, used from many threads at once. ThreadSanitizer runs
// it.
#include <future>

#include "base/mutex.h"
#include "base/system/log.h"
#include "coordinator/core/coordinator.h"
#include "proto/wire/convert.h"
#include "proto/wire/tokens.h"
#include "tests/coordinator/fixtures.h"

namespace leitai::test {
namespace {

// Plays whatever it is given, on a thread of its own.
class ThreadWorker {
 public:
  ThreadWorker(Coordinator& coordinator, const std::string& name)
      : coordinator_(coordinator), id_(coordinator.Connect(inbox_)) {
    v1::WorkRequest request;
    request.mutable_hello()->set_protocol_version(kProtocolVersion);
    request.mutable_hello()->set_name(name);
    request.mutable_hello()->set_slots(1);
    coordinator_.Receive(id_, request.SerializeAsString());
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) Answer(inbox_->Take());
    });
  }

 private:
  class Inbox final : public WorkerLink {
   public:
    void Send(v1::WorkResponse response) override {
      const MutexLock lock(mutex_);
      received_.MergeFrom(response);
      arrived_.notify_one();
    }
    void ReadNext() override {}
    void Close(const absl::Status& /*cause*/) override {}

    v1::WorkResponse Take() {
      MutexLock lock(mutex_);
      if (received_.ByteSizeLong() == 0) lock.Wait(arrived_, Now() + 20ms);
      return std::exchange(received_, {});
    }

   private:
    Mutex mutex_;
    std::condition_variable arrived_;
    v1::WorkResponse received_ ABSL_GUARDED_BY(mutex_);
  };

  void Answer(const v1::WorkResponse& response) {
    v1::WorkRequest request;
    for (const v1::Offer& offer : response.offers()) {
      jobs_[offer.job()] = Must(ReadSpec(offer.spec()));
      v1::Answer& answer = *request.add_answers();
      answer.set_job(offer.job());
      answer.set_kind(v1::ANSWER_KIND_ACCEPTED);
    }
    for (const v1::Lease& lease : response.leases()) {
      v1::Delivery& delivery = *request.add_deliveries();
      *delivery.mutable_id() = lease.id();
      *delivery.mutable_result() = PlayUnit(jobs_.at(lease.id().job()), lease.task());
    }
    coordinator_.Receive(id_, request.SerializeAsString());
  }

  Coordinator& coordinator_;
  const std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  const WorkerId id_;
  std::map<uint64_t, JobSetup> jobs_;
  std::jthread thread_;
};

TEST(Threads, JobsThatAreChangedAndReadWhileWorkersPlayEndAsUndisturbedOnesDo) {
  SetLogLevel(LogLevel::kError);
  const Scratch scratch;
  const auto coordinator = Must(Coordinator::Open(scratch.Path("data"), "here", {}));
  const std::array workers = {ThreadWorker(*coordinator, "a"), ThreadWorker(*coordinator, "b")};
  const auto finished = [&](JobId id) {
    EXPECT_TRUE(Eventually([&] {
      return Must(coordinator->Describe(id, Detail::kProgress)).state() == v1::JOB_STATE_FINISHED;
    }));
    return Must(coordinator->Describe(id, Detail::kResults));
  };
  const auto disturbed = [&](const v1::JobSpec& spec) {
    const JobId id = Must(coordinator->jobs().Submit({spec}));
    for (int round = 0; round < 10; ++round) {
      coordinator->AwaitStop(coordinator->stops(), 15ms);
      Must(coordinator->jobs().Stop(id, v1::JOB_STATE_PAUSED));
      Must(coordinator->Describe(id, Detail::kResults));
      EXPECT_LE(coordinator->Workers().size(), 2);
      coordinator->Figures();
      Must(coordinator->jobs().Resume(id));
    }
    return finished(id);
  };
  const std::string small = R"(rules { key: "size" value: "9" } )";
  const v1::JobSpec match = MatchSpec(small + "tournament { pairs: 150 }");
  const v1::JobSpec stages = MatchSpec(small +
                                       "stages { sprt { elo0: -100 elo1: -50 alpha: 0.1 beta: 0.1 "
                                       "max_pairs: 60 } then { nodes: 9 } }");
  auto first = std::async(std::launch::async, disturbed, match);
  auto second = std::async(std::launch::async, disturbed, stages);

  EXPECT_EQ(
      first.get().tournament().pairings(0).DebugString(),
      finished(Must(coordinator->jobs().Submit({match}))).tournament().pairings(0).DebugString());
  const v1::Job workflow = second.get();
  const v1::Job calm = finished(Must(coordinator->jobs().Submit({stages})));
  EXPECT_EQ(workflow.verdict(), calm.verdict());
  EXPECT_EQ(workflow.games(), calm.games());
}

}  // namespace

}  // namespace leitai::test
