#include "coordinator/core/dispatcher.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/log.h"
#include "base/text.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// Results that arrive within this time share one write to the disk.
constexpr Duration kCommitInterval = 20ms;
// Between checks for silent workers, saves of the totals, and tries of a store that fails.
constexpr Duration kRoundInterval = 1s;
constexpr size_t kLongestWorkerName = 100;
constexpr size_t kLongestCause = 8000;

Lease LeaseOf(const v1::LeaseId& id) { return {id.job(), id.unit(), id.attempt()}; }

v1::LeaseId IdOf(const Lease& lease) {
  v1::LeaseId id;
  id.set_job(lease.job);
  id.set_unit(lease.unit);
  id.set_attempt(lease.attempt);
  return id;
}

std::string CleanCause(std::string_view cause) {
  return PrintableLines(cause.substr(0, kLongestCause));
}

bool IsRunning(const Ledger& ledger) { return ledger.stored().state == v1::JOB_STATE_RUNNING; }

}  // namespace

absl::Status Dispatcher::Start(Ledger ledger, FileLock lock) {
  const JobKey key = ledger.stored().key;
  JobTerms terms{.units = ledger.job().planned_units(),
                 .prefix = ledger.counted(),
                 .epoch = ledger.stored().epoch,
                 .reproducible = ledger.setup().reproducible(),
                 .slots = ledger.setup().slots()};
  ASSIGN_OR_RETURN(terms.complete, store_.UnitsWithResults(ledger.stored().id, terms.prefix));
  scheduler_.AddJob(key, terms);
  LogInfo("job {} is running", ledger.stored().id);
  Running& job = jobs_.emplace(key, Running{std::move(ledger), std::move(lock)}).first->second;
  job.has_new_results = true;
  for (const WorkerId id : roster_.Greeted()) Offer(id, key, job);
  return absl::OkStatus();
}

bool Dispatcher::Cancel(JobId id) {
  for (auto& [key, job] : jobs_) {
    if (job.ledger.stored().id != id) continue;
    // What has arrived still counts, and may even finish the job.
    store_failure_ = CommitResults();
    End(job, v1::JOB_STATE_CANCELLED);
    store_failure_ = Persist(false);
    return true;
  }
  return false;
}

std::optional<v1::Job> Dispatcher::Describe(JobId id, Detail detail) const {
  for (const auto& [key, job] : jobs_) {
    if (job.ledger.stored().id != id) continue;
    v1::Job described = job.ledger.Describe(detail);
    if (!store_failure_.ok() && options_.is_private) {
      // Someone is waiting at the terminal, and can resume the job once the disk is mended.
      described.set_state(v1::JOB_STATE_FAILED);
      described.set_error(MessageOf(store_failure_));
    } else if (!store_failure_.ok()) {
      described.set_waiting("results cannot be stored: " + MessageOf(store_failure_));
    } else if (scheduler_.AcceptingWorkers(key) == 0 && !options_.is_private) {
      if (!job.refusal.empty()) described.set_waiting("no worker can take it; " + job.refusal);
      if (roster_.Greeted().empty()) described.set_waiting("no worker is connected");
    }
    return described;
  }
  return std::nullopt;
}

void Dispatcher::Connect(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now) {
  link->ReadNext();
  roster_.Add(id, std::move(link), now);
}

void Dispatcher::Receive(WorkerId id, const v1::WorkRequest& request, TimePoint now) {
  Roster::Member* member = roster_.Find(id);
  if (member == nullptr) return;
  member->last_heard = now;
  absl::Status status = member->name.empty() ? Greet(id, request.hello()) : absl::OkStatus();
  if (!status.ok()) return Dismiss(id, status);
  for (const v1::Delivery& delivery : request.deliveries())
    status.Update(TakeDelivery(id, delivery));
  if (!status.ok()) return Dismiss(id, status);
  for (const v1::Release& release : request.releases()) TakeRelease(id, release);
  for (const v1::Answer& answer : request.answers()) TakeAnswer(id, answer);
  if (request.leaving()) {
    for (const auto& [key, job] : jobs_) scheduler_.Decline(id, key);
  }
  member->link->ReadNext();
}

void Dispatcher::Disconnect(WorkerId id) {
  const Roster::Member* member = roster_.Find(id);
  if (member == nullptr) return;
  if (!member->name.empty()) LogInfo("worker {} has gone", member->name);
  scheduler_.RemoveWorker(id);
  roster_.Remove(id);
}

void Dispatcher::Dismiss(WorkerId id, const absl::Status& cause) {
  const Roster::Member& member = *roster_.Find(id);
  LogWarning("worker {} is dismissed: {}", member.name, MessageOf(cause));
  member.link->Close(cause);
  Disconnect(id);
}

Dispatcher::Running* Dispatcher::Find(JobKey key) {
  const auto found = jobs_.find(key);
  return found == jobs_.end() || !IsRunning(found->second.ledger) ? nullptr : &found->second;
}

absl::Status Dispatcher::Greet(WorkerId id, const v1::Hello& hello) {
  if (hello.protocol_version() != kProtocolVersion) {
    return absl::FailedPreconditionError(fmt::format(
        "the worker speaks protocol {} and the coordinator {}; run the same Leitai on both",
        hello.protocol_version(), kProtocolVersion));
  }
  if (hello.name().empty() || hello.slots() < 1 || std::cmp_greater(hello.slots(), kMostSlots)) {
    return BadInput("a worker needs a name, and from 1 to {} slots", kMostSlots);
  }
  const std::string& name = roster_.Find(id)->name = Printable(hello.name(), kLongestWorkerName);
  LogInfo("worker {} has joined with {}", name, Count(hello.slots(), "slot"));
  scheduler_.AddWorker(id, static_cast<int>(hello.slots()));
  v1::WorkResponse& reply = roster_.MessageTo(id);
  *reply.mutable_silence_limit() = ToWire(options_.silence_limit);
  for (const JobKey key : hello.jobs()) {
    if (Find(key) == nullptr) reply.add_closed_jobs(key);
  }
  for (const v1::LeaseId& lease : hello.leases()) {
    if (!scheduler_.Reclaim(id, LeaseOf(lease))) *reply.add_revoked() = lease;
  }
  for (const auto& [key, job] : jobs_) {
    if (IsRunning(job.ledger)) Offer(id, key, job);
  }
  return absl::OkStatus();
}

void Dispatcher::Offer(WorkerId id, JobKey key, const Running& job) {
  v1::Offer& offer = *roster_.MessageTo(id).add_offers();
  offer.set_job(key);
  *offer.mutable_spec() = job.ledger.stored().spec;
}

void Dispatcher::TakeAnswer(WorkerId id, const v1::Answer& answer) {
  Running* job = Find(answer.job());
  if (job == nullptr) return;
  for (const std::string& text : answer.warnings()) job->ledger.AddNote({true, text});
  for (const std::string& text : answer.notes()) job->ledger.AddNote({false, text});
  if (answer.kind() == v1::ANSWER_KIND_ACCEPTED) return scheduler_.Accept(id, answer.job());
  const std::string cause = CleanCause(answer.cause());
  if (options_.is_private) return End(*job, v1::JOB_STATE_FAILED, cause);
  job->refusal = fmt::format("worker {}: {}", roster_.Find(id)->name, cause);
  if (answer.kind() == v1::ANSWER_KIND_BROKEN) return End(*job, v1::JOB_STATE_FAILED, job->refusal);
  LogInfo("job {} is declined by {}", job->ledger.stored().id, job->refusal);
  scheduler_.Decline(id, answer.job());
}

absl::Status Dispatcher::TakeDelivery(WorkerId id, const v1::Delivery& delivery) {
  const Lease lease = LeaseOf(delivery.id());
  const std::string& worker = roster_.Find(id)->name;
  Pending pending{id, delivery.id()};
  if (Running* job = Find(lease.job);
      job != nullptr && lease.unit < job->ledger.job().planned_units()) {
    const absl::StatusOr<uint64_t> fingerprint =
        job->ledger.job().Check(lease.unit, delivery.result());
    if (!fingerprint.ok()) {
      job->mishap = fmt::format("the record of {} from worker {} was refused: {}",
                                job->ledger.job().UnitText(lease.unit), worker,
                                MessageOf(fingerprint.status()));
      job->ledger.AddNote({true, job->mishap});
      return absl::DataLossError(job->mishap);
    }
    const bool counts = scheduler_.Complete(id, lease, Duration(delivery.result().nanos()));
    // A second copy of a reproducible unit would tell nothing.
    if (counts || !job->ledger.setup().reproducible()) {
      pending.attempt = {.job = job->ledger.stored().id,
                         .unit = lease.unit,
                         .attempt = lease.attempt,
                         .revoked = !counts,
                         .fingerprint = *fingerprint,
                         .worker = worker,
                         .result = delivery.result().SerializeAsString()};
    }
    job->has_new_results = true;
  }
  pending_.push_back(std::move(pending));
  return absl::OkStatus();
}

void Dispatcher::TakeRelease(WorkerId id, const v1::Release& release) {
  Running* job = Find(release.id().job());
  if (job == nullptr) return;
  const bool is_void = !release.void_cause().empty();
  if (is_void) {
    job->mishap = fmt::format("an attempt on worker {} was void and is played again: {}",
                              roster_.Find(id)->name, CleanCause(release.void_cause()));
    job->ledger.AddNote({true, job->mishap});
  }
  scheduler_.Release(id, LeaseOf(release.id()),
                     is_void ? Scheduler::Blame::kUnit : Scheduler::Blame::kNone);
}

void Dispatcher::End(Running& job, v1::JobState state, const std::string& error) {
  if (!IsRunning(job.ledger)) return;
  StoredJob& stored = job.ledger.stored();
  stored.state = state;
  stored.error = error;
  LogInfo("job {} has ended: {} {}", stored.id, v1::JobState_Name(state), error);
  scheduler_.RemoveJob(stored.key);
  for (const WorkerId id : roster_.Greeted()) {
    v1::WorkResponse& message = roster_.MessageTo(id);
    message.add_closed_jobs(stored.key);
    // A worker closes jobs before it reads offers, so an offer in this message would outlive it.
    auto& offers = *message.mutable_offers();
    offers.erase(std::remove_if(offers.begin(), offers.end(),
                                [&](const v1::Offer& offer) { return offer.job() == stored.key; }),
                 offers.end());
  }
  next_commit_ = {};
}

TimePoint Dispatcher::Settle(TimePoint now) {
  const bool new_round = now >= next_round_;
  if (new_round) {
    next_round_ = now + kRoundInterval;
    for (const WorkerId id : roster_.CheckSilence(now, options_.silence_limit, kRoundInterval)) {
      if (options_.on_silent_worker) options_.on_silent_worker(roster_.Find(id)->name);
      Dismiss(id, absl::UnavailableError("it has been silent for too long"));
    }
  }
  const auto unsettled = [&] {
    return !pending_.empty() || std::ranges::any_of(jobs_, [](const auto& entry) {
      return entry.second.has_new_results || !IsRunning(entry.second.ledger);
    });
  };
  if (new_round || (now >= next_commit_ && unsettled())) {
    const absl::Status before = std::exchange(store_failure_, Persist(new_round));
    if (before.ok() && !store_failure_.ok()) {
      LogWarning("results cannot be stored, so none are acknowledged: {}",
                 MessageOf(store_failure_));
    }
    next_commit_ = store_failure_.ok() ? now + kCommitInterval : next_round_;
  }
  SendDecisions();
  roster_.SendMessages(now);
  return unsettled() ? std::min(next_commit_, next_round_) : next_round_;
}

absl::Status Dispatcher::CommitResults() {
  if (!pending_.empty()) {
    RETURN_IF_ERROR(store_.Transact([&]() -> absl::Status {
      for (const Pending& pending : pending_) {
        if (pending.attempt) RETURN_IF_ERROR(store_.AddAttempt(*pending.attempt));
      }
      return absl::OkStatus();
    }));
  }
  for (Pending& pending : std::exchange(pending_, {})) {
    if (roster_.Find(pending.worker) == nullptr) continue;
    *roster_.MessageTo(pending.worker).add_acknowledged() = std::move(pending.lease);
  }
  for (auto& [key, job] : jobs_) {
    if (!job.has_new_results) continue;
    RETURN_IF_ERROR(job.ledger.CatchUp(store_));
    job.has_new_results = false;
    scheduler_.Advance(key, job.ledger.counted());
    if (!job.ledger.halt().ok()) End(job, v1::JOB_STATE_FAILED, MessageOf(job.ledger.halt()));
    if (job.ledger.finished()) End(job, v1::JOB_STATE_FINISHED);
  }
  return absl::OkStatus();
}

absl::Status Dispatcher::Persist(bool save_totals) {
  RETURN_IF_ERROR(CommitResults());
  for (auto entry = jobs_.begin(); entry != jobs_.end();) {
    Ledger& ledger = entry->second.ledger;
    const bool ended = !IsRunning(ledger);
    if (ended || (save_totals && ledger.has_unsaved_changes()))
      RETURN_IF_ERROR(ledger.Save(store_));
    entry = ended ? jobs_.erase(entry) : std::next(entry);
    if (ended) on_job_stopped_();
  }
  return absl::OkStatus();
}

void Dispatcher::SendDecisions() {
  const Scheduler::Decisions decisions = scheduler_.Decide();
  for (const Lease& lease : decisions.hopeless) {
    Running* job = Find(lease.job);
    if (job == nullptr) continue;
    End(*job, v1::JOB_STATE_FAILED,
        fmt::format(
            "{} was tried {} times, in the end alone, and each time its worker died, hung or "
            "gave no sound result{}{}",
            job->ledger.job().UnitText(lease.unit), Scheduler::kStrikesBeforeFailure,
            job->mishap.empty() ? "" : "; ", job->mishap));
  }
  for (const auto& [worker, lease] : decisions.revoked) {
    if (roster_.Find(worker) != nullptr) *roster_.MessageTo(worker).add_revoked() = IdOf(lease);
  }
  for (const auto& [worker, lease] : decisions.granted) {
    const Running* job = Find(lease.job);
    if (job == nullptr) continue;
    v1::Lease& message = *roster_.MessageTo(worker).add_leases();
    *message.mutable_id() = IdOf(lease);
    *message.mutable_task() = job->ledger.job().Plan(lease.unit);
  }
}

void Dispatcher::Shutdown() {
  if (const absl::Status saved = Persist(true); !saved.ok()) LogWarning("{}", MessageOf(saved));
  jobs_.clear();
  scheduler_ = {};
}

}  // namespace leitai
