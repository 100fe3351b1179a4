// A dispatcher on a real store, with workers that the test speaks for.
#pragma once

#include "base/system/log.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/store/data_folder.h"
#include "proto/wire/convert.h"
#include "tests/coordinator/fixtures.h"

namespace leitai::test {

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
    dispatcher_.emplace(store_, options_, [] {});
    Ledger ledger = Must(Ledger::Load(store_, 1, Ledger::Use::kPlay));
    ledger.Edit().epoch = epoch_++;
    Must(dispatcher_->quarantine().Load());
    Must(dispatcher_->Start(std::move(ledger), Must(folder_.job_locks().Acquire(1, "here"))));
  }

  FakeLink& Join(WorkerId id, int slots, const std::vector<v1::Lease>& held = {}) {
    const auto link = links_[id] = std::make_shared<FakeLink>();
    dispatcher_->sessions().Connect(id, link, now_);
    v1::WorkRequest request;
    request.mutable_hello()->set_protocol_version(kProtocolVersion);
    request.mutable_hello()->set_name(fmt::format("w{}", id));
    request.mutable_hello()->set_slots(slots);
    for (const v1::Lease& lease : held) *request.mutable_hello()->add_leases() = lease.id();
    if (!held.empty()) request.mutable_hello()->add_jobs(kKey);
    request.add_answers()->set_job(kKey);
    request.mutable_answers(0)->set_kind(v1::ANSWER_KIND_ACCEPTED);
    dispatcher_->sessions().Receive(id, request.SerializeAsString(), now_);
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
    dispatcher_->sessions().Receive(id, Played(lease).SerializeAsString(), now_);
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
  FleetOptions options_{.verified_share = 0};
  std::optional<Dispatcher> dispatcher_;
  std::map<WorkerId, std::shared_ptr<FakeLink>> links_;
  TimePoint now_ = Now();
  uint32_t epoch_ = 0;
};

}  // namespace leitai::test
