// The real dispatcher, scheduler, jobs and store, and model workers, on a network that does its
// worst. All that happens follows from a seed.
#pragma once

#include <deque>

#include "base/system/log.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/core/workflow_steps.h"
#include "coordinator/store/schema.h"
#include "proto/wire/convert.h"
#include "tests/coordinator/fixtures.h"

namespace leitai::test {

// A job, with each unit's true result.
struct KnownJob {
  explicit KnownJob(const v1::JobSpec& spec) : job(spec) {
    for (uint64_t unit = 0; unit < job.job->planned_units(); ++unit)
      results.push_back(job.Play(unit));
  }

  // Plays a job only the first time that it is asked for.
  static const KnownJob& Of(const v1::JobSpec& spec) {
    static std::map<std::string, KnownJob> known;
    return known.try_emplace(spec.DebugString(), spec).first->second;
  }

  TestJob job;
  std::vector<v1::UnitResult> results;
};

class FaultyFleet {
 public:
  // The jobs get the ids 1, 2 and so on.
  FaultyFleet(const std::vector<const KnownJob*>& jobs, uint64_t seed) : random_(seed) {
    SetLogLevel(LogLevel::kError);
    for (const KnownJob* known : jobs) {
      StoredJob job{.key = ++added_, .spec = known->job.setup->spec};
      Must(store_.AddJob(job, {}));
      if (IsWorkflow(job.spec)) {
        workflows_.push_back(job.id);
      } else {
        Learn(job, *known);
      }
    }
    for (int i = random_.Between(1, 4); i > 0; --i)
      workers_.emplace_back().slots = random_.Between(1, 3);
    RestartCoordinator();
  }

  // Plays every job to its end, and fails the test if an invariant breaks on the way.
  void Run() {
    const int stormy_steps = random_.Between(50, 500);
    for (int step = 0; step % 16 != 0 || !AllFinished(); ++step) {
      ASSERT_LT(step, 20'000) << "the fleet has stalled";
      stormy_ = step < stormy_steps;
      Step(workers_[random_.Below(workers_.size())]);
      dispatcher_->Settle(now_ += FromSeconds(random_.Fraction() / 20));
      if (testing::Test::HasFailure()) return;
    }
    for (const auto& [id, known] : known_) CheckStore(id);
  }

  v1::Job Report(JobId id) {
    const Ledger ledger = Must(Ledger::Load(store_, id, Ledger::Use::kRead));
    if (!IsWorkflow(ledger.stored().spec)) return ledger.Describe(Detail::kResults);
    return DescribeWorkflow(ledger, Must(ReadWorkflow(store_, ended_jobs_, ledger)),
                            Detail::kResults);
  }

  size_t stored_jobs() { return Must(store_.JobIds()).size(); }

 private:
  struct Link final : WorkerLink {
    explicit Link(FaultyFleet& owner) : fleet(owner) {}
    void Send(v1::WorkResponse response) override {
      fleet.Witness(response);
      down.push_back(std::move(response));
    }
    void ReadNext() override {}
    void Close(const absl::Status& /*cause*/) override { closed = true; }

    FaultyFleet& fleet;
    WorkerId id = 0;
    std::deque<v1::WorkRequest> up;
    std::deque<v1::WorkResponse> down;
    bool closed = false;
  };

  struct Worker {
    int slots = 1;
    std::shared_ptr<Link> link;
    std::set<Lease> leases;
    std::map<Lease, v1::Delivery> unacknowledged;
  };

  void Learn(const StoredJob& job, const KnownJob& known) {
    known_[job.id] = &known;
    ids_[job.key] = job.id;
    keys_[job.id] = job.key;
  }

  // The model knows jobs by their ids, since the keys of a workflow's jobs follow from no seed.
  Lease LeaseOf(const v1::LeaseId& id) const {
    return {ids_.at(id.job()), id.unit(), id.attempt()};
  }
  v1::LeaseId IdOf(const Lease& lease) const {
    v1::LeaseId id;
    id.set_job(keys_.at(lease.job));
    id.set_unit(lease.unit);
    id.set_attempt(lease.attempt);
    return id;
  }
  static Store EmptyStore() {
    Database database = Must(Database::Open(":memory:"));
    Must(Migrate(database));
    return Store(std::move(database));
  }

  bool Strikes(int one_in) { return stormy_ && random_.Below(one_in) == 0; }

  void Step(Worker& worker) {
    if (Strikes(150)) RestartCoordinator();
    if (Strikes(150) && !known_.empty())
      Interrupt(std::next(known_.begin(), random_.Below(known_.size()))->first);
    for (const JobId workflow : workflows_) {
      if (random_.Below(8) == 0) Advance(workflow);
    }
    if (Strikes(100)) now_ += 3s;
    if (Strikes(60)) {
      // The coordinator may learn of it at once, or only from the silence. What was already sent
      // may still arrive, even after what the next connection brings.
      if (worker.link && Strikes(2)) dispatcher_->sessions().Disconnect(worker.link->id);
      if (worker.link) dead_links_.push_back(std::exchange(worker.link, nullptr));
      if (Strikes(2)) worker = {.slots = worker.slots};
    }
    if (!dead_links_.empty() && Strikes(10))
      CarryUp(*dead_links_[random_.Below(dead_links_.size())]);
    if (!worker.link || worker.link->closed) Connect(worker);
    switch (random_.Below(3)) {
      case 0:
        return Play(worker);
      case 1:
        return CarryUp(*worker.link);
      default:
        return CarryDown(worker);
    }
  }

  void Connect(Worker& worker) {
    worker.link = std::make_shared<Link>(*this);
    dispatcher_->sessions().Connect(worker.link->id = ++last_id_, worker.link, now_);
    v1::WorkRequest request;
    v1::Hello& hello = *request.mutable_hello();
    hello.set_protocol_version(kProtocolVersion);
    hello.set_name(fmt::format("w{}", &worker - workers_.data()));
    hello.set_slots(worker.slots);
    for (const Lease& lease : worker.leases) *hello.add_leases() = IdOf(lease);
    for (const auto& [lease, delivery] : worker.unacknowledged) {
      *hello.add_leases() = delivery.id();
      *worker.link->up.emplace_back().add_deliveries() = delivery;
    }
    dispatcher_->sessions().Receive(last_id_, request.SerializeAsString(), now_);
  }

  void Play(Worker& worker) {
    v1::WorkRequest& request = worker.link->up.emplace_back();
    if (worker.leases.empty()) return;
    const Lease lease =
        worker.leases.extract(std::next(worker.leases.begin(), random_.Below(worker.leases.size())))
            .value();
    if (Strikes(20)) {
      *request.add_releases()->mutable_id() = IdOf(lease);
      return;
    }
    v1::Delivery& delivery = worker.unacknowledged[lease];
    *delivery.mutable_id() = IdOf(lease);
    *delivery.mutable_result() = known_.at(lease.job)->results[lease.unit];
    delivery.mutable_result()->set_nanos(200'000'000);
    *request.add_deliveries() = delivery;
  }

  // Requests overtake each other and come twice, as they can across connections.
  void CarryUp(Link& link) {
    for (int count = 0; count < 2 && !link.up.empty(); ++count) {
      if (Strikes(5)) std::swap(link.up.front(), link.up[random_.Below(link.up.size())]);
      if (Strikes(8)) link.up.push_back(link.up.front());
      dispatcher_->sessions().Receive(link.id, link.up.front().SerializeAsString(), now_);
      link.up.pop_front();
    }
  }

  void CarryDown(Worker& worker) const {
    if (worker.link->down.empty()) return;
    const v1::WorkResponse response = std::move(worker.link->down.front());
    worker.link->down.pop_front();
    for (const v1::LeaseId& id : response.acknowledged()) worker.unacknowledged.erase(LeaseOf(id));
    for (const uint64_t job : response.closed_jobs())
      std::erase_if(worker.leases, [&](const Lease& lease) { return lease.job == ids_.at(job); });
    for (const v1::Offer& offer : response.offers()) {
      v1::Answer& answer = *worker.link->up.emplace_back().add_answers();
      answer.set_job(offer.job());
      answer.set_kind(v1::ANSWER_KIND_ACCEPTED);
    }
    for (const v1::Lease& lease : response.leases()) worker.leases.insert(LeaseOf(lease.id()));
    for (const v1::LeaseId& id : response.revoked()) worker.leases.erase(LeaseOf(id));
  }

  // As after SIGKILL.
  void RestartCoordinator() {
    for (const Worker& worker : workers_) {
      if (worker.link) worker.link->closed = true;
    }
    dispatcher_.emplace(
        store_,
        FleetOptions{.silence_limit = 4s, .verified_share = 0.3, .secret_seed = random_.Next()},
        [] {});
    for (const JobId id : Must(store_.JobIds())) {
      if (std::ranges::count(workflows_, id) == 0) TakeUp(id);
    }
  }

  // A pause and a resume. A workflow may see the pause, and must then be paused too.
  void Interrupt(JobId id) {
    const bool was_running = Must(dispatcher_->Withdraw(id, v1::JOB_STATE_PAUSED));
    if (const JobId parent = Must(store_.FindJob(id)).parent;
        was_running && parent != 0 && Strikes(2)) {
      EXPECT_NE(Must(AdvanceWorkflow(store_, ended_jobs_, parent)).state, v1::JOB_STATE_RUNNING);
    }
    TakeUp(id);
  }

  // As a coordinator does, and as a user does who resumes a workflow that has stopped.
  void Advance(JobId id) {
    const WorkflowOrders orders = Must(AdvanceWorkflow(store_, ended_jobs_, id));
    if (orders.state == v1::JOB_STATE_FINISHED) return;
    if (orders.state != v1::JOB_STATE_RUNNING) {
      Ledger ledger = Must(Ledger::Load(store_, id, Ledger::Use::kRead));
      ledger.Edit().state = v1::JOB_STATE_RUNNING;
      return Must(ledger.Save(store_));
    }
    // The jobs that it has just stored are not yet started.
    if (Strikes(6)) return RestartCoordinator();
    for (const JobId step : orders.jobs) {
      if (!dispatcher_->Describe(step, Detail::kProgress)) TakeUp(step);
    }
  }

  void TakeUp(JobId id) {
    if (!known_.contains(id)) {
      const StoredJob step = Must(store_.FindJob(id));
      Learn(step, KnownJob::Of(step.spec));
    }
    CheckStore(id);
    Ledger ledger = Must(Ledger::Load(store_, id, Ledger::Use::kPlay));
    if (ledger.stored().state == v1::JOB_STATE_FINISHED) return;
    ledger.Edit().state = v1::JOB_STATE_RUNNING;
    ++ledger.Edit().epoch;
    Must(ledger.Save(store_));
    Must(dispatcher_->Start(std::move(ledger), nullptr));
  }

  bool AllFinished() {
    bool all = true;
    for (const JobId id : Must(store_.JobIds())) {
      const StoredJob job = Must(store_.FindJob(id));
      // Five losses of one unit fail its job, which a user would then resume.
      if (job.state == v1::JOB_STATE_FAILED && known_.contains(id) &&
          !dispatcher_->Describe(id, Detail::kProgress)) {
        EXPECT_THAT(job.error, HasSubstr("was tried 5 times"));
        TakeUp(id);
      }
      all = all && job.state == v1::JOB_STATE_FINISHED;
    }
    return all;
  }

  // Sees each message as it leaves the coordinator.
  void Witness(const v1::WorkResponse& response) {
    for (const v1::Lease& granted : response.leases()) {
      const Lease lease = LeaseOf(granted.id());
      uint64_t& newest = newest_[{lease.job, lease.unit}];
      EXPECT_GT(lease.attempt, std::exchange(newest, lease.attempt))
          << "an attempt's number came again";
      EXPECT_EQ(granted.task().SerializeAsString(),
                known_.at(lease.job)->job.job->Plan(lease.unit).SerializeAsString());
    }
    for (const v1::LeaseId& id : response.acknowledged()) {
      const Lease lease = LeaseOf(id);
      // One from before the job was last taken up may be unwanted. Any other must be on disk, or a
      // reproducible one's twin.
      const StoredJob job = Must(store_.FindJob(lease.job));
      if (job.state != v1::JOB_STATE_RUNNING || lease.attempt >> 32 != job.epoch) continue;
      const bool reproducible = known_.at(lease.job)->job.setup->reproducible();
      bool stored = false;
      Must(store_.VisitAttempts(lease.job, lease.unit, [&](const v1::StoredUnit& unit) {
        stored = unit.number() == lease.unit &&
                 (reproducible ? unit.counted() : unit.attempt() == lease.attempt);
        return !stored && unit.number() == lease.unit;
      }));
      EXPECT_TRUE(stored) << "unit " << lease.unit << " was acknowledged, and is not on disk";
    }
  }

  void CheckStore(JobId id) {
    const KnownJob& known = *known_.at(id);
    std::map<uint64_t, uint64_t> results;
    Must(store_.VisitAttempts(id, 0, [&](const v1::StoredUnit& unit) {
      if (!unit.counted()) return true;
      EXPECT_TRUE(results.emplace(unit.number(), unit.attempt()).second)
          << "a unit has two results";
      EXPECT_EQ(unit.result().games(0).moves(), known.results[unit.number()].games(0).moves());
      // A restart forgets which attempt was the newest, and so only those of one run are compared.
      const uint64_t newest = newest_[{id, unit.number()}];
      EXPECT_TRUE(known.job.setup->reproducible() || unit.attempt() == newest ||
                  unit.attempt() >> 32 != Must(store_.FindJob(id)).epoch)
          << "an attempt that was revoked counts";
      return true;
    }));
    EXPECT_TRUE(std::ranges::includes(results, results_seen_[id]))
        << "a result has gone or changed";
    results_seen_[id] = results;
    uint64_t prefix = 0;
    while (results.contains(prefix)) ++prefix;
    const v1::Job report = Report(id);
    EXPECT_LE(report.units(), prefix) << "the statistics reach past a gap";
    EXPECT_EQ(report.incidents().mismatched_units(), 0);
  }

  // All that have units, and that have been started.
  std::map<JobId, const KnownJob*> known_;
  std::map<JobKey, JobId> ids_;
  std::map<JobId, JobKey> keys_;
  std::vector<JobId> workflows_;
  Random random_;
  Store store_ = EmptyStore();
  EndedJobCache ended_jobs_;
  JobId added_ = 0;
  std::optional<Dispatcher> dispatcher_;
  std::vector<Worker> workers_;
  std::vector<std::shared_ptr<Link>> dead_links_;
  WorkerId last_id_ = 0;
  TimePoint now_;
  bool stormy_ = true;
  std::map<std::pair<JobKey, uint64_t>, uint64_t> newest_;
  std::map<JobId, std::map<uint64_t, uint64_t>> results_seen_;
};

}  // namespace leitai::test
