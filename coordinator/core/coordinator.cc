#include "coordinator/core/coordinator.h"

#include "base/log.h"
#include "base/sha256.h"
#include "proto/wire/pins.h"

namespace leitai {

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Open(const std::filesystem::path& folder,
                                                               std::string address,
                                                               FleetOptions options) {
  ASSIGN_OR_RETURN(DataFolder data, DataFolder::Open(folder));
  ASSIGN_OR_RETURN(Store store, data.Connect());
  return std::unique_ptr<Coordinator>(
      new Coordinator(std::move(data), std::move(store), std::move(address), std::move(options)));
}

Coordinator::Coordinator(DataFolder folder, Store store, std::string address, FleetOptions options)
    : folder_(std::move(folder)),
      address_(std::move(address)),
      standing_(!options.is_private),
      store_(std::move(store)),
      dispatcher_(store_, std::move(options),
                  [this] {
                    const std::lock_guard lock(stops_mutex_);
                    ++stops_;
                    stopped_.notify_all();
                  }),
      loop_([this] { return dispatcher_.Settle(Now()); }) {}

Coordinator::~Coordinator() {
  loop_.Post([this] { dispatcher_.Shutdown(); });
}

absl::Status Coordinator::ResumeUnfinished() {
  return loop_.Call([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::vector<JobId> ids, store_.UnfinishedJobIds());
    for (const JobId id : ids) {
      const absl::Status status = TakeUp(id);
      if (!status.ok()) LogWarning("job {} is not resumed: {}", id, MessageOf(status));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<JobId> Coordinator::Submit(Submission submission) {
  RETURN_IF_ERROR(CompleteSubmission(submission));
  for (const std::string& hash : TravellingFiles(submission.spec)) {
    if (!folder_.files().Has(hash))
      return BadInput("the job's file {} has not been uploaded", hash);
  }
  return loop_.Call([&]() -> absl::StatusOr<JobId> {
    StoredJob job{.key = SecretNumber(), .standing_owner = standing_, .spec = submission.spec};
    std::optional<FileLock> lock;
    // The lock comes before the commit, so that no one sees the job without an owner.
    RETURN_IF_ERROR(store_.Transact([&]() -> absl::Status {
      RETURN_IF_ERROR(store_.AddJob(job, submission.book));
      ASSIGN_OR_RETURN(lock, Lock(job.id));
      return absl::OkStatus();
    }));
    submission.book = {};
    ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store_, job.id, Ledger::Use::kPlay));
    for (const std::string& warning : submission.warnings) ledger.AddNote({true, warning});
    RETURN_IF_ERROR(ledger.Save(store_));
    RETURN_IF_ERROR(dispatcher_.Start(std::move(ledger), *std::move(lock)));
    return job.id;
  });
}

absl::StatusOr<FileLock> Coordinator::Lock(JobId id) const {
  ASSIGN_OR_RETURN(std::optional<FileLock> lock, folder_.LockJob(id, address_));
  if (lock) return *std::move(lock);
  return absl::Status(kOwnedElsewhere,
                      fmt::format("job {0} is running in another process; follow it with "
                                  "`leitai job watch {0}`",
                                  id));
}

absl::Status Coordinator::TakeUp(JobId id, const v1::ExtendJobRequest* extension) {
  ASSIGN_OR_RETURN(FileLock lock, Lock(id));
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store_, id, Ledger::Use::kPlay));
  StoredJob& job = ledger.stored();
  if (extension != nullptr) {
    ASSIGN_OR_RETURN(job.spec, ledger.job().Extended(*extension));
    ASSIGN_OR_RETURN(JobSetup longer, ReadSpec(job.spec));
    RETURN_IF_ERROR(MakeJob(std::make_shared<const JobSetup>(std::move(longer))).status());
  } else if (job.state == v1::JOB_STATE_FINISHED) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(CheckVersions(ledger.setup()));
  RETURN_IF_ERROR(CheckBuiltinEngines(ledger.setup()));
  job.state = v1::JOB_STATE_RUNNING;
  job.error.clear();
  job.standing_owner = standing_;
  ++job.epoch;
  RETURN_IF_ERROR(ledger.Save(store_));
  if (extension != nullptr) {
    ASSIGN_OR_RETURN(ledger, Ledger::Load(store_, id, Ledger::Use::kPlay));
  }
  return dispatcher_.Start(std::move(ledger), std::move(lock));
}

absl::Status Coordinator::Extend(const v1::ExtendJobRequest& request) {
  return loop_.Call([&]() -> absl::Status {
    if (request.id() == 0) return BadInput("say which job to extend");
    if (dispatcher_.Describe(request.id(), Detail::kProgress)) {
      return BadInput("job {} is still running; extend it once it has stopped", request.id());
    }
    RETURN_IF_ERROR(store_.FindJob(request.id()).status());
    return TakeUp(request.id(), &request);
  });
}

absl::Status Coordinator::Resume(JobId id) {
  return loop_.Call([&]() -> absl::Status {
    if (id == 0) return BadInput("say which job to resume");
    if (dispatcher_.Describe(id, Detail::kProgress)) return absl::OkStatus();
    RETURN_IF_ERROR(store_.FindJob(id).status());
    return TakeUp(id);
  });
}

absl::Status Coordinator::Cancel(JobId id) {
  return loop_.Call([&]() -> absl::Status {
    if (id == 0) return BadInput("say which job to cancel");
    if (dispatcher_.Cancel(id)) return absl::OkStatus();
    RETURN_IF_ERROR(store_.FindJob(id).status());
    ASSIGN_OR_RETURN(const FileLock lock, Lock(id));
    ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store_, id, Ledger::Use::kRead));
    if (ledger.stored().state != v1::JOB_STATE_RUNNING) return absl::OkStatus();
    ledger.stored().state = v1::JOB_STATE_CANCELLED;
    return ledger.Save(store_);
  });
}

absl::StatusOr<std::vector<JobId>> Coordinator::JobIds() const {
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  return store.JobIds();
}

absl::StatusOr<v1::Job> Coordinator::Describe(JobId id, Detail detail) {
  if (id == 0) {
    ASSIGN_OR_RETURN(const StoredJob newest, loop_.Call([&] { return store_.FindJob(0); }));
    id = newest.id;
  }
  if (auto ours = loop_.Call([&] { return dispatcher_.Describe(id, detail); })) return *ours;
  // An owner saves the job's end before it unlocks, and locks a job before it is seen running.
  bool owned = folder_.OwnerOf(id).has_value();
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const Ledger ledger, Ledger::Load(store, id, Ledger::Use::kRead));
  owned = owned || folder_.OwnerOf(id).has_value();
  v1::Job job = ledger.Describe(detail);
  if (job.state() == v1::JOB_STATE_RUNNING && !owned) job.set_state(v1::JOB_STATE_INTERRUPTED);
  return job;
}

absl::Status Coordinator::Export(const v1::ExportUnitsRequest& request,
                                 const std::function<bool(const v1::ExportUnitsResponse&)>& send) {
  constexpr size_t kBatchBytes = 256 * kKibibyte;
  ASSIGN_OR_RETURN(const v1::Job job, Describe(request.id(), Detail::kProgress));
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  // A query a batch: one that stayed open for a slow reader would let the write-ahead log grow.
  for (uint64_t next = 0;;) {
    v1::ExportUnitsResponse batch;
    size_t bytes = 0;
    RETURN_IF_ERROR(store.VisitAttempts(job.id(), next, [&](v1::StoredUnit& unit) {
      if (bytes >= kBatchBytes && unit.number() >= next) return false;
      if (!request.all() && unit.number() >= job.units()) return false;
      next = unit.number() + 1;
      unit.set_counted(unit.counted() && unit.number() < job.units());
      if (request.all() || unit.counted()) {
        bytes += unit.ByteSizeLong();
        batch.add_units()->Swap(&unit);
      }
      return true;
    }));
    if (batch.units().empty()) return absl::OkStatus();
    if (!send(batch)) return absl::CancelledError("the reader has gone");
  }
}

uint64_t Coordinator::stops() {
  const std::lock_guard lock(stops_mutex_);
  return stops_;
}

void Coordinator::AwaitStop(uint64_t seen, Duration patience) {
  std::unique_lock lock(stops_mutex_);
  stopped_.wait_for(lock, patience, [&] { return stops_ > seen; });
}

WorkerId Coordinator::Connect(std::shared_ptr<WorkerLink> link) {
  const WorkerId id = ++last_worker_;
  loop_.Post([this, id, link = std::move(link)] { dispatcher_.Connect(id, link, Now()); });
  return id;
}

void Coordinator::Receive(WorkerId id, v1::WorkRequest request) {
  loop_.Post([this, id, request = std::move(request)] { dispatcher_.Receive(id, request, Now()); });
}

void Coordinator::Disconnect(WorkerId id) {
  loop_.Post([this, id] { dispatcher_.Disconnect(id); });
}

}  // namespace leitai
