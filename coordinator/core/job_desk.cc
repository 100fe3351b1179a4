#include "coordinator/core/job_desk.h"

#include <google/protobuf/text_format.h>

#include "base/log.h"
#include "base/sha256.h"
#include "base/text.h"
#include "coordinator/core/rules_upgrade.h"
#include "proto/wire/pins.h"
#include "proto/wire/program_check.h"
#include "proto/wire/program_files.h"
#include "proto/wire/secrets.h"
#include "proto/wire/version.h"

namespace leitai {
namespace {

absl::StatusOr<RequestMark> MarkOf(const Submission& submission) {
  constexpr size_t kLongestRequestId = 200;
  if (submission.request_id.size() > kLongestRequestId)
    return BadInput("a request id is limited to {} bytes", kLongestRequestId);
  // These may differ each time that the same command examines the same programs.
  v1::JobSpec spec = submission.spec;
  for (v1::Engine& engine : *spec.mutable_engines()) {
    engine.clear_profile();
    if (engine.program().has_found())
      engine.mutable_program()->mutable_found()->clear_unused_sha256();
  }
  // Unlike the bytes of a message, its text has maps in order.
  std::string content;
  google::protobuf::TextFormat::PrintToString(spec, &content);
  for (const Opening& opening : submission.book)
    content += fmt::format("{};{}\n", opening.fen, opening.moves);
  return RequestMark{submission.request_id, Sha256(content)};
}

absl::Status NoJobNamed() {
  return BadInput("say which job; `leitai job list` shows their numbers");
}

}  // namespace

absl::Status JobDesk::ResumeUnfinished() {
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, store.UnfinishedJobIds());
  for (const JobId id : ids) {
    const absl::Status status = Change(id, [&](Store& own, const StoredJob&) -> absl::Status {
      ASSIGN_OR_RETURN(Hold hold, Lock(id));
      RETURN_IF_ERROR(AdoptCurrentRules(own, id));
      ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(own, id, Ledger::Use::kPlay));
      if (ledger.stored().state != v1::JOB_STATE_RUNNING) return absl::OkStatus();
      RETURN_IF_ERROR(Revive(ledger));
      return Launch(std::move(ledger), std::move(hold));
    });
    if (IsShortage(status)) return At(fmt::format("job {} cannot be taken up", id), status);
    if (!status.ok())
      LogWarning({"job_not_resumed", id}, "job {} is not resumed: {}", id, MessageOf(status));
  }
  return absl::OkStatus();
}

absl::StatusOr<JobId> JobDesk::Submit(Submission submission) {
  // Before the request is hashed, since a password could be guessed from that.
  ForgetPasswords(submission.spec);
  ASSIGN_OR_RETURN(const RequestMark request, MarkOf(submission));
  RETURN_IF_ERROR(CompleteSubmission(submission));
  if (standing_) RETURN_IF_ERROR(CheckMayGoToFleet(submission.spec));
  std::ranges::move(SameVersionWarnings(submission.spec), std::back_inserter(submission.warnings));
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const std::optional<JobId> earlier, store.JobOfRequest(request));
  if (earlier) return *earlier;
  for (const std::string& hash : TravellingFiles(submission.spec)) {
    if (!folder_.files().Has(hash))
      return BadInput("the job's file {} has not been uploaded", hash);
  }
  StoredJob job{.key = SecretNumber(), .standing_owner = standing_, .spec = submission.spec};
  Hold hold;
  // The lock comes before the commit, so that no one sees the job without an owner.
  RETURN_IF_ERROR(store.Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(store.AddJob(job, submission.book, request));
    RETURN_IF_ERROR(Ledger::WriteFirstWarnings(store, job.id, submission.warnings));
    ASSIGN_OR_RETURN(hold, Lock(job.id));
    return absl::OkStatus();
  }));
  submission.book = {};
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, job.id, Ledger::Use::kPlay));
  // The job is on disk, and the dispatcher saves its first totals.
  ledger.Edit();
  RETURN_IF_ERROR(Launch(std::move(ledger), std::move(hold)));
  return job.id;
}

absl::Status JobDesk::Resume(JobId id) {
  return Change(id, [&](Store& store, const StoredJob&) -> absl::Status {
    if (RunsHere(id)) return absl::OkStatus();
    ASSIGN_OR_RETURN(Hold hold, Lock(id));
    return TakeUp(store, id, std::move(hold));
  });
}

absl::Status JobDesk::Extend(const v1::ExtendJobRequest& request) {
  return Change(request.id(), [&](Store& store, const StoredJob& job) -> absl::Status {
    if (RunsHere(job.id))
      return BadInput("job {} is still running; pause it, and then extend it", job.id);
    ASSIGN_OR_RETURN(Hold hold, Lock(job.id));
    return TakeUp(store, job.id, std::move(hold), &request);
  });
}

absl::Status JobDesk::Stop(JobId id, v1::JobState state) {
  return Change(id, [&](Store& store, const StoredJob&) -> absl::Status {
    ASSIGN_OR_RETURN(const bool here, loop_.Call([&] { return dispatcher_.Withdraw(id, state); }));
    if (here) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Hold hold, Lock(id));
    ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kRead));
    const v1::JobState before = ledger.stored().state;
    if (before != v1::JOB_STATE_RUNNING && before != v1::JOB_STATE_PAUSED) return absl::OkStatus();
    ledger.Edit().state = state;
    return ledger.Save(store);
  });
}

absl::Status JobDesk::Update(const v1::UpdateJobRequest& request) {
  return Change(request.id(), [&](Store& store, StoredJob job) -> absl::Status {
    v1::Placement placement = job.spec.placement();
    if (request.has_priority()) placement.set_priority(request.priority());
    if (request.has_share()) placement.set_share(std::max(request.share(), 1U));
    *job.spec.mutable_placement() = placement;
    RETURN_IF_ERROR(ReadSpec(job.spec).status());
    ASSIGN_OR_RETURN(const bool here,
                     loop_.Call([&] { return dispatcher_.Place(job.id, placement); }));
    if (here) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Hold hold, Lock(job.id));
    // It may have ended since it was read.
    ASSIGN_OR_RETURN(job, store.FindJob(job.id));
    *job.spec.mutable_placement() = placement;
    return store.UpdateJob(job);
  });
}

absl::Status JobDesk::Discard(JobId id, const std::string& worker) {
  return Change(id, [&](Store& store, const StoredJob&) -> absl::Status {
    ASSIGN_OR_RETURN(const std::vector<uint64_t> units, store.UnitsOfWorker(id, worker));
    if (units.empty()) return BadInput("job {} has no games of a worker {}", id, Quoted(worker));
    ASSIGN_OR_RETURN(const bool here, loop_.Call([&] { return dispatcher_.Discard(id, worker); }));
    if (here) return absl::OkStatus();
    ASSIGN_OR_RETURN(Hold hold, Lock(id));
    ASSIGN_OR_RETURN(StoredJob job, store.FindJob(id));
    if (job.state == v1::JOB_STATE_FINISHED) job.state = v1::JOB_STATE_RUNNING;
    RETURN_IF_ERROR(store.Transact([&]() -> absl::Status {
      RETURN_IF_ERROR(store.Discard(job, worker));
      return store.UpdateJob(job);
    }));
    LogWarning({"games_discarded", id, worker}, "job {}: {} of worker {} discarded", id,
               Count(job.incidents.discarded_units().at(worker), "unit"), worker);
    // The games are discarded, whatever follows. A job that does not go on is shown as interrupted.
    const absl::Status adopted = AdoptCurrentRules(store, id);
    absl::StatusOr<Ledger> ledger =
        adopted.ok() ? Ledger::Load(store, id, Ledger::Use::kPlay) : adopted;
    absl::Status status = ledger.status();
    if (status.ok() && job.state == v1::JOB_STATE_RUNNING && standing_) {
      status = Revive(*ledger);
      if (status.ok()) status = Launch(*std::move(ledger), std::move(hold));
    } else if (status.ok()) {
      status = ledger->Save(store);
    }
    if (!status.ok())
      LogWarning({"job_not_resumed", id}, "job {} is not resumed: {}", id, MessageOf(status));
    return absl::OkStatus();
  });
}

absl::Status JobDesk::Delete(JobId id) {
  if (id == 0) return NoJobNamed();
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  {
    const std::lock_guard lock(mutex_);
    // A damaged job can be deleted too, though its files are then not known.
    const absl::StatusOr<StoredJob> job = store.FindJob(id);
    if (absl::IsNotFound(job.status())) return job.status();
    const absl::StatusOr<Hold> hold = Lock(id);
    if (hold.status().code() == kOwnedElsewhere)
      return BadInput("job {} is running; cancel it first", id);
    RETURN_IF_ERROR(hold.status());
    RETURN_IF_ERROR(store.DeleteJob(id));
    LogInfo({"job_deleted", id}, "job {} is deleted", id);
    if (job.ok()) RemoveUnusedFiles(store, job->spec).IgnoreError();
  }
  // The job is gone, and the next deletion frees what this one cannot.
  if (const absl::Status purged = store.Purge(); !purged.ok())
    LogWarning({"store_failed", id}, "job {}'s room is not freed yet: {}", id, MessageOf(purged));
  return absl::OkStatus();
}

absl::Status JobDesk::Change(JobId id,
                             const std::function<absl::Status(Store&, const StoredJob&)>& change) {
  if (id == 0) return NoJobNamed();
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const StoredJob job, store.FindJob(id));
  return change(store, job);
}

absl::StatusOr<JobDesk::Hold> JobDesk::Lock(JobId id) const {
  ASSIGN_OR_RETURN(Hold hold, folder_.job_locks().Acquire(id, address_));
  if (hold) return hold;
  return absl::Status(kOwnedElsewhere,
                      fmt::format("job {0} is running in another process; follow it with "
                                  "`leitai job watch {0}`",
                                  id));
}

bool JobDesk::RunsHere(JobId id) {
  return loop_.Call([&] { return dispatcher_.Describe(id, Detail::kProgress).has_value(); });
}

absl::Status JobDesk::TakeUp(Store& store, JobId id, Hold hold,
                             const v1::ExtendJobRequest* extension) {
  RETURN_IF_ERROR(AdoptCurrentRules(store, id));
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kPlay));
  StoredJob& job = ledger.Edit();
  if (extension != nullptr) {
    ASSIGN_OR_RETURN(job.spec, ledger.job().Extended(*extension));
    ASSIGN_OR_RETURN(JobSetup longer, ReadSpec(job.spec));
    RETURN_IF_ERROR(MakeJob(std::make_shared<const JobSetup>(std::move(longer))).status());
  } else if (job.state == v1::JOB_STATE_FINISHED) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(Revive(ledger));
  RETURN_IF_ERROR(ledger.Save(store));
  if (extension != nullptr) {
    ASSIGN_OR_RETURN(ledger, Ledger::Load(store, id, Ledger::Use::kPlay));
  }
  return Launch(std::move(ledger), std::move(hold));
}

absl::Status JobDesk::Revive(Ledger& ledger) const {
  StoredJob& job = ledger.Edit();
  // A local run may have made the job in this data folder.
  if (standing_) RETURN_IF_ERROR(CheckMayGoToFleet(job.spec));
  RETURN_IF_ERROR(CheckVersions(ledger.setup()));
  RETURN_IF_ERROR(CheckBuiltinEngines(ledger.setup()));
  // The cause may have been mended, so a worker tries the program again.
  for (v1::Engine& engine : *job.spec.mutable_engines()) {
    if (!engine.profile().failure().empty()) engine.clear_profile();
  }
  job.state = v1::JOB_STATE_RUNNING;
  job.error.clear();
  job.standing_owner = standing_;
  ++job.epoch;
  return absl::OkStatus();
}

absl::Status JobDesk::Launch(Ledger ledger, Hold hold) {
  return loop_.Call([&] { return dispatcher_.Start(std::move(ledger), std::move(hold)); });
}

absl::Status JobDesk::RemoveUnusedFiles(Store& store, const v1::JobSpec& deleted) const {
  std::set<std::string> unused = TravellingFiles(deleted);
  if (unused.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, store.JobIds());
  for (const JobId id : ids) {
    const absl::StatusOr<StoredJob> other = store.FindJob(id);
    if (!other.ok()) return absl::OkStatus();
    for (const std::string& hash : TravellingFiles(other->spec)) unused.erase(hash);
  }
  for (const std::string& hash : unused) folder_.files().Remove(hash);
  return absl::OkStatus();
}

}  // namespace leitai
