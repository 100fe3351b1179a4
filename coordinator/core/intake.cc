// The dispatcher's side of the Fleet protocol: what it makes of each thing that a worker sends.
#include <algorithm>

#include "base/encoding.h"
#include "base/log.h"
#include "base/sha256.h"
#include "base/text.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/core/examinations.h"
#include "coordinator/store/seal.h"
#include "proto/wire/convert.h"
#include "proto/wire/secrets.h"

namespace leitai {
namespace {

constexpr size_t kMaxVoidCauseBytes = 2000;
// Far above two games of the longest kind with their evidence.
constexpr size_t kLargestResult = kMebibyte;

Lease LeaseOf(const v1::LeaseId& id) { return {id.job(), id.unit(), id.attempt()}; }

}  // namespace

void Dispatcher::Connect(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now) {
  link->ReadNext();
  roster_.Add(id, std::move(link), now);
}

void Dispatcher::Receive(WorkerId id, const v1::WorkRequest& request, TimePoint now) {
  Roster::Member* member = roster_.Find(id);
  if (member == nullptr) return;
  member->last_heard = now_ = now;
  absl::Status status =
      member->facts.name().empty() ? Greet(id, request.hello()) : absl::OkStatus();
  if (!status.ok()) return Dismiss(id, status);
  for (const v1::Delivery& delivery : request.deliveries())
    status.Update(TakeDelivery(id, delivery));
  if (!status.ok()) return Dismiss(id, status);
  for (const v1::Release& release : request.releases()) TakeRelease(id, release);
  for (const v1::Answer& answer : request.answers()) TakeAnswer(id, answer);
  if (request.leaving()) {
    member->leaving = true;
    scheduler_.Retire(id);
    for (auto& [key, job] : jobs_) job.workers.Remove(id);
  }
  if (request.has_shares_cores()) sharing_cores_.erase(id);
  if (request.shares_cores()) sharing_cores_.insert(id);
  member->link->ReadNext();
}

void Dispatcher::Disconnect(WorkerId id) {
  const Roster::Member* member = roster_.Find(id);
  if (member == nullptr) return;
  const std::string& name = member->facts.name();
  if (!name.empty()) LogInfo({"worker_left", {}, name}, "worker {} has gone", name);
  scheduler_.RemoveWorker(id);
  for (auto& [key, job] : jobs_) job.workers.Remove(id);
  sharing_cores_.erase(id);
  roster_.Remove(id);
}

void Dispatcher::Dismiss(WorkerId id, const absl::Status& cause) {
  if (roster_.Find(id) == nullptr) return;
  const Roster::Member& member = *roster_.Find(id);
  const std::string& name = member.facts.name();
  LogWarning({"worker_dismissed", {}, name}, "{} is dismissed: {}",
             name.empty() ? "a worker" : "worker " + name, MessageOf(cause));
  member.link->Close(cause);
  Disconnect(id);
}

absl::Status Dispatcher::Greet(WorkerId id, const v1::Hello& hello) {
  RETURN_IF_ERROR(roster_.Greet(id, hello));
  const v1::Worker& worker = roster_.Find(id)->facts;
  LogInfo({"worker_joined", {}, worker.name()}, "worker {} has joined with {}", worker.name(),
          Count(worker.slots(), "slot"));
  scheduler_.AddWorker(id, static_cast<int>(worker.slots()), Fingerprint(worker.name()));
  v1::WorkResponse& reply = roster_.MessageTo(id);
  *reply.mutable_silence_limit() = ToWire(options_.silence_limit);
  if (const auto found = quarantine_.find(worker.name());
      found != quarantine_.end() && !options_.is_private)
    reply.set_notice("this worker is in quarantine: " + found->second);
  const auto may_play = [&](JobKey key) {
    return Find(key) != nullptr && Objection(worker, *Find(key)).empty();
  };
  for (const JobKey key : hello.jobs()) {
    if (!may_play(key)) reply.add_closed_jobs(key);
  }
  for (const v1::LeaseId& lease : hello.leases()) {
    if (!may_play(lease.job()) || !scheduler_.Reclaim(id, LeaseOf(lease)))
      *reply.add_revoked() = lease;
  }
  for (auto& [key, job] : jobs_) Offer(id, job);
  return absl::OkStatus();
}

std::string Dispatcher::Objection(const v1::Worker& worker, const Running& job) const {
  if (options_.is_private) return "";
  const StoredJob& stored = job.ledger.stored();
  if (quarantine_.contains(worker.name())) return "it is in quarantine";
  if (stored.incidents.discarded_units().contains(worker.name())) return "its games were discarded";
  for (const std::string& label : stored.spec.placement().labels()) {
    if (std::ranges::find(worker.labels(), label) == worker.labels().end())
      return "it lacks the label " + Quoted(label);
  }
  return "";
}

void Dispatcher::Offer(WorkerId id, Running& job) {
  if (!job.is_running()) return;
  const Roster::Member& member = *roster_.Find(id);
  if (const std::string objection = Objection(member.facts, job); !objection.empty()) {
    job.refusal = fmt::format("worker {}: {}", member.facts.name(), objection);
    return job.workers.Remove(id);
  }
  if (member.leaving) return;
  job.workers.NoteOffer(id, member.facts.name(), now_);
  v1::Offer& offer = *roster_.MessageTo(id).add_offers();
  offer.set_job(job.ledger.stored().key);
  *offer.mutable_spec() = job.ledger.stored().spec;
  if (!member.runs_programs) HideEnvironment(*offer.mutable_spec());
}

void Dispatcher::TakeAnswer(WorkerId id, const v1::Answer& answer) {
  Running* job = Find(answer.job());
  const v1::Worker& worker = roster_.Find(id)->facts;
  if (job == nullptr || !Objection(worker, *job).empty()) return;
  if (answer.kind() == v1::ANSWER_KIND_ACCEPTED && !TakeExaminations(*job, answer)) {
    // It forgets the job, and then holds its copies to what was stored.
    roster_.MessageTo(id).add_closed_jobs(answer.job());
    return Offer(id, *job);
  }
  for (const std::string& text : answer.warnings()) job->ledger.AddNote({true, text});
  for (const std::string& text : answer.notes()) job->ledger.AddNote({false, text});
  if (answer.kind() != v1::ANSWER_KIND_ACCEPTED) return TakeFailure(id, *job, answer);
  if (!roster_.Find(id)->leaving && job->workers.NoteAcceptance(id, worker.name()))
    scheduler_.Accept(id, answer.job());
}

bool Dispatcher::TakeExaminations(Running& job, const v1::Answer& answer) {
  bool agrees = true;
  for (const v1::Examination& examination : answer.examinations()) {
    const ExaminationFit fit = Adopt(examination, job.ledger.Edit().spec);
    if (fit == ExaminationFit::kAdopted) job.has_unsaved_spec = true;
    agrees = agrees && fit != ExaminationFit::kDiffers;
  }
  return agrees;
}

absl::Status Dispatcher::TakeDelivery(WorkerId id, const v1::Delivery& delivery) {
  const Lease lease = LeaseOf(delivery.id());
  const v1::UnitResult& result = delivery.result();
  v1::Worker& worker = roster_.Find(id)->facts;
  Pending pending{id, delivery.id()};
  if (Running* job = Find(lease.job);
      job != nullptr && lease.unit < job->ledger.job().planned_units()) {
    std::string sealed = Seal(result);
    const absl::StatusOr<uint64_t> fingerprint = sealed.size() > kLargestResult
                                                     ? BadInput("it is too large")
                                                     : job->ledger.job().Check(lease.unit, result);
    if (!fingerprint.ok()) {
      RETURN_IF_ERROR(Refuse(id, *job, lease, fingerprint.status()));
    } else if (const std::optional<v1::AttemptStatus> status = Weigh(id, *job, delivery)) {
      pending.attempt = {.job = job->ledger.stored().id,
                         .unit = lease.unit,
                         .attempt = lease.attempt,
                         .status = *status,
                         .fingerprint = *fingerprint,
                         .worker = worker.name(),
                         .result = std::move(sealed)};
      if (status == v1::ATTEMPT_STATUS_RESULT) {
        pending.attempt->games = GameKind::AllIn(result);
        job->workers.NoteResult(id, worker.name(), ForfeitsIn(result) > 0);
        job->was_played = true;
      }
      job->has_new_results = true;
    }
    worker.set_games(worker.games() + result.games_size());
    worker.set_forfeits(worker.forfeits() + ForfeitsIn(result));
  }
  pending_.push_back(std::move(pending));
  return absl::OkStatus();
}

absl::Status Dispatcher::Refuse(WorkerId id, Running& job, const Lease& lease,
                                const absl::Status& cause) {
  const std::string& name = roster_.Find(id)->facts.name();
  ++counters_.refused_records;
  if (!options_.is_private && quarantine_.contains(name)) return absl::OkStatus();
  const std::string what =
      fmt::format("the record of {} from worker {} was refused: {}",
                  job.ledger.job().UnitText(lease.unit), name, MessageOf(cause));
  job.mishap = what;
  if (options_.is_private) {
    job.ledger.AddNote({true, what});
    return absl::DataLossError(what);
  }
  job.ledger.AddNote({true, what + ". The worker was put in quarantine"});
  job.refused_records[lease.unit] = name;
  // If it is the unit that no worker can get right, that must not put them all in quarantine.
  scheduler_.Release(id, lease, Scheduler::Blame::kUnit);
  Isolate(name, fmt::format("in job {}, {}", job.ledger.stored().id, what));
  return absl::OkStatus();
}

std::optional<v1::AttemptStatus> Dispatcher::Weigh(WorkerId id, Running& job,
                                                   const v1::Delivery& delivery) {
  const Lease lease = LeaseOf(delivery.id());
  const v1::UnitResult& result = delivery.result();
  const v1::Worker& worker = roster_.Find(id)->facts;
  if (!Objection(worker, job).empty()) return v1::ATTEMPT_STATUS_REVOKED;
  if (scheduler_.CompleteCheck(id, lease)) {
    const std::string first = job.verifier.FirstWorker(lease.unit);
    if (job.verifier.Compare(lease.unit, worker.name(), result, job.ledger)) return std::nullopt;
    for (const std::string& name : {first, worker.name()}) {
      if (const auto cause = job.verifier.CauseAgainst(name)) job.to_exclude[name] = *cause;
    }
    ++counters_.mismatches;
    return v1::ATTEMPT_STATUS_MISMATCH;
  }
  const bool reproducible = job.ledger.setup().reproducible();
  if (!scheduler_.Complete(id, lease, Duration(result.nanos()))) {
    // A second copy of a reproducible unit would tell nothing.
    return reproducible ? std::nullopt : std::optional(v1::ATTEMPT_STATUS_REVOKED);
  }
  // A sound record shows that the one which was refused was the machine's fault, and not the
  // unit's.
  if (const auto refused = job.refused_records.extract(lease.unit);
      refused && refused.mapped() != worker.name()) {
    job.to_exclude[refused.mapped()] =
        fmt::format("its record of {} was not a legal game", job.ledger.job().UnitText(lease.unit));
  }
  if (reproducible && !options_.is_private && random_.Fraction() < options_.verified_share &&
      scheduler_.PlayAgain(id, lease)) {
    job.verifier.Expect(lease.unit, worker.name(), result);
  }
  return v1::ATTEMPT_STATUS_RESULT;
}

void Dispatcher::TakeRelease(WorkerId id, const v1::Release& release) {
  Running* job = Find(release.id().job());
  if (job == nullptr) return;
  const bool is_void = !release.void_cause().empty();
  if (is_void) {
    job->mishap = fmt::format("an attempt on worker {} was void and is played again: {}",
                              roster_.Find(id)->facts.name(),
                              Printable(release.void_cause(), kMaxVoidCauseBytes));
    job->ledger.AddNote({true, job->mishap});
  }
  scheduler_.Release(id, LeaseOf(release.id()),
                     is_void ? Scheduler::Blame::kUnit : Scheduler::Blame::kNone);
}

}  // namespace leitai
