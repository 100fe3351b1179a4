#include "coordinator/core/coordinator.h"

#include <algorithm>
#include <filesystem>

#include "base/encoding.h"
#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/time.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/roster.h"
#include "coordinator/core/stored_ratings.h"
#include "coordinator/core/workflow_steps.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/store.h"
#include "engine/game/game.h"
#include "job/games/job_book.h"
#include "job/job_filter.h"
#include "job/spec/remark.h"
#include "job/spec/secrets.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

uint64_t DiscardedUnits(const v1::Incidents& incidents) {
  uint64_t units = 0;
  for (const auto& [worker, count] : incidents.discarded_units()) units += count;
  return units;
}

v1::Job WithoutEnvironment(v1::Job job) {
  HideEnvironment(*job.mutable_spec());
  for (v1::Job& step : *job.mutable_jobs()) HideEnvironment(*step.mutable_spec());
  return job;
}

// Fails unless the store still has the games that it had when the job was described.
absl::Status CheckKeepsGames(Store& store, const v1::Job& job) {
  const absl::StatusOr<StoredJob> now = store.FindJob(job.id());
  if (absl::IsNotFound(now.status()))
    return absl::AbortedError(fmt::format("job {} was deleted while it was being read", job.id()));
  RETURN_IF_ERROR(now.status());
  if (DiscardedUnits(now->incidents) == DiscardedUnits(job.incidents())) return absl::OkStatus();
  return absl::AbortedError(
      fmt::format("games of job {} were discarded while it was being read; try again", job.id()));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Open(
    const std::filesystem::path& folder, const std::string& address, FleetOptions options,
    const std::filesystem::path& token_folder) {
  ASSIGN_OR_RETURN(DataFolder data, DataFolder::Open(folder));
  ASSIGN_OR_RETURN(Store store, data.Connect());
  RETURN_IF_ERROR(store.PrepareForResults());
  options.secret_seed = SecretNumber();
  options.has_file = [files = data.files()](const std::string& hash) { return files.Has(hash); };
  std::unique_ptr<Coordinator> made(
      new Coordinator(std::move(data), std::move(store), address, options));
  ASSIGN_OR_RETURN(made->keyring_, Keyring::Open(made->folder_, token_folder));
  if (!options.is_private) {
    ASSIGN_OR_RETURN(made->daemon_lock_, made->folder_.LockAsCoordinator(address));
  }
  RETURN_IF_ERROR(made->loop_.Call([&] { return made->dispatcher_.quarantine().Load(); }));
  made->branch_watcher_.emplace(made->folder_, made->jobs_, !options.is_private);
  if (!options.is_private) {
    made->finish_notifier_.emplace(made->folder_, options.on_finish, [self = made.get()](JobId id) {
      return self->Describe(id, Detail::kResults);
    });
  }
  return made;
}

Coordinator::Coordinator(DataFolder folder, Store store, const std::string& address,
                         const FleetOptions& options)
    : folder_(std::move(folder)),
      store_(std::move(store)),
      dispatcher_(store_, options, [this] { NoteStop(); }),
      loop_([this] { return dispatcher_.Settle(Now()); }),
      jobs_(folder_, address, !options.is_private, dispatcher_, loop_, ended_jobs_),
      workflow_thread_([this](const std::stop_token& stop) { RunWorkflows(stop); }) {}

Coordinator::~Coordinator() {
  finish_notifier_.reset();
  branch_watcher_.reset();
  workflow_thread_ = {};
  loop_.Post([this] { dispatcher_.Shutdown(); });
}

absl::StatusOr<std::vector<JobId>> Coordinator::FindJobs(const v1::JobFilter& filter,
                                                         JobId before) {
  RETURN_IF_ERROR(CheckFilter(filter));
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(std::vector<JobId> ids,
                   filter.only_top_level() ? store.TopLevelJobIds() : store.JobIds());
  std::vector<JobId> found;
  for (; !ids.empty() && (filter.last() == 0 || found.size() < filter.last()); ids.pop_back()) {
    if (ids.back() >= before) continue;
    if (!filter.text().empty() || !filter.kind().empty() || !filter.engine().empty()) {
      const absl::StatusOr<StoredJob> stored = store.FindJob(ids.back());
      if (IsShortage(stored.status())) return stored.status();
      if (!stored.ok() || !SpecMatches(filter, stored->spec)) continue;
    }
    if (!filter.state().empty()) {
      ASSIGN_OR_RETURN(const std::optional<v1::Job> job,
                       Summarize(store, ids.back(), Detail::kProgress));
      if (!job || !StateMatches(filter, *job)) continue;
    }
    found.push_back(ids.back());
  }
  std::ranges::reverse(found);
  return found;
}

absl::StatusOr<v1::GetRatingsResponse> Coordinator::Ratings(
    const v1::GetRatingsRequest& request) const {
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  return RateStoredJobs(store, request);
}

absl::StatusOr<v1::Job> Coordinator::Describe(JobId id, Detail detail) {
  ASSIGN_OR_RETURN(v1::Job job, DescribeWhole(id, detail));
  return WithoutEnvironment(std::move(job));
}

absl::StatusOr<v1::Job> Coordinator::DescribeWhole(JobId id, Detail detail) {
  if (id == 0) {
    ASSIGN_OR_RETURN(const StoredJob newest, loop_.Call([&] { return store_.FindJob(0); }));
    id = newest.id;
  }
  return DescribeFrom(nullptr, id, detail);
}

absl::StatusOr<v1::Job> Coordinator::DescribeFrom(Store* store, JobId id, Detail detail) {
  if (auto ours = loop_.Call([&] { return dispatcher_.Describe(id, detail); })) return *ours;
  // An owner saves the job's end before it unlocks, and locks a job before it is seen running.
  bool owned = folder_.job_locks().OwnerOf(id).has_value();
  std::optional<Store> own;
  if (store == nullptr) {
    ASSIGN_OR_RETURN(own, folder_.Connect());
    store = &*own;
  }
  ASSIGN_OR_RETURN(const Ledger ledger, Ledger::Load(*store, id, Ledger::Use::kRead));
  owned = owned || folder_.job_locks().OwnerOf(id).has_value();
  v1::Job job;
  if (ledger.job().AsWorkflow() == nullptr) {
    job = ledger.Describe(detail);
  } else {
    const auto describe = [&](JobId step) { return DescribeFrom(store, step, Detail::kResults); };
    ASSIGN_OR_RETURN(const WorkflowState state,
                     ReadWorkflow(*store, ended_jobs_, ledger, describe));
    job = DescribeWorkflow(ledger, state, detail);
    if (const std::string trouble = branch_watcher_->Trouble(id);
        !trouble.empty() && job.state() == v1::JOB_STATE_RUNNING)
      AddRemark(
          Warning("branch_not_read", "new commits cannot be read, and it keeps trying: {text}",
                  {{"text", Printable(trouble)}}),
          job);
  }
  if (job.state() == v1::JOB_STATE_RUNNING && !owned) job.set_state(v1::JOB_STATE_INTERRUPTED);
  return job;
}

absl::StatusOr<std::optional<v1::Job>> Coordinator::Summarize(Store& store, JobId id,
                                                              Detail detail) {
  absl::StatusOr<v1::Job> job = DescribeFrom(&store, id, detail);
  if (job.ok()) return WithoutEnvironment(*std::move(job));
  if (absl::IsNotFound(job.status())) return std::nullopt;
  if (IsShortage(job.status())) return job.status();
  v1::Job unreadable;
  unreadable.set_id(id);
  unreadable.set_state(v1::JOB_STATE_FAILED);
  unreadable.mutable_incidents()->set_fault_is_in_job(true);
  unreadable.set_error("it cannot be read: " + MessageOf(job.status()));
  return unreadable;
}

absl::Status Coordinator::Export(
    const v1::ExportUnitsRequest& request,
    const std::function<absl::Status(const v1::ExportUnitsResponse&)>& send) {
  constexpr size_t kBatchBytes = 256 * kKibibyte;
  ASSIGN_OR_RETURN(const v1::Job job, Describe(request.id(), Detail::kProgress));
  if (request.key() != 0 && request.key() != job.key())
    return absl::AbortedError(fmt::format("job {} is now another job", job.id()));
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
    // After the query, so that it vouches for what the query saw.
    RETURN_IF_ERROR(CheckKeepsGames(store, job));
    if (batch.units().empty()) return absl::OkStatus();
    RETURN_IF_ERROR(send(batch));
  }
}

absl::StatusOr<std::vector<Opening>> Coordinator::Book(JobId id) const {
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const StoredJob job, store.FindJob(id));
  if (!job.spec.openings().has_book())
    return absl::NotFoundError(fmt::format("job {} has no book", job.id));
  ASSIGN_OR_RETURN(std::vector<Opening> book, store.Book(job.id));
  if (book.size() != job.spec.openings().book().size())
    return absl::AbortedError(fmt::format("job {} was deleted while it was being read", job.id));
  RestoreBookOrder(job.spec, book);
  return book;
}

absl::Status Coordinator::VisitGames(
    const v1::Job& job, GameQuery query,
    const std::function<void(const v1::StoredUnit&, int index)>& visit) const {
  if (job.games() == 0 || job.units() == 0) return absl::OkStatus();
  const uint64_t games_in_a_unit = job.games() / job.units();
  query.highest = std::min(query.highest, job.games());
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const std::vector<uint64_t> numbers, store.FindGames(job.id(), query));
  for (const uint64_t number : numbers) {
    RETURN_IF_ERROR(store.VisitResult(
        job.id(), (number - 1) / games_in_a_unit, [&](const v1::StoredUnit& unit) {
          visit(unit, static_cast<int>((number - 1) % games_in_a_unit));
        }));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::UnitResult>> Coordinator::ResultOf(JobId id, uint64_t unit) const {
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  std::optional<v1::UnitResult> result;
  RETURN_IF_ERROR(
      store.VisitResult(id, unit, [&](const v1::StoredUnit& stored) { result = stored.result(); }));
  return result;
}

uint64_t Coordinator::stops() {
  const MutexLock lock(stops_mutex_);
  return stops_;
}

void Coordinator::AwaitStop(uint64_t seen, Duration patience) {
  MutexLock lock(stops_mutex_);
  const TimePoint deadline = Now() + patience;
  while (stops_ <= seen && lock.Wait(stopped_, deadline)) {
  }
}

void Coordinator::NoteStop() {
  const MutexLock lock(stops_mutex_);
  ++stops_;
  stopped_.notify_all();
}

void Coordinator::RunWorkflows(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { NoteStop(); });
  for (uint64_t seen = stops(); !stop.stop_requested(); seen = stops()) {
    if (jobs_.AdvanceWorkflows()) NoteStop();
    AwaitStop(seen, 1s);
  }
}

std::vector<v1::Worker> Coordinator::Workers() {
  std::vector<v1::Worker> workers = loop_.Call([&] { return dispatcher_.Workers(Now()); });
  std::ranges::stable_sort(workers, {}, &v1::Worker::name);
  return workers;
}

absl::Status Coordinator::PutInQuarantine(const std::string& worker) {
  return loop_.Call([&] { return dispatcher_.quarantine().Impose(worker); });
}

absl::Status Coordinator::Release(const std::string& worker) {
  return loop_.Call([&] { return dispatcher_.quarantine().Release(worker); });
}

FleetFigures Coordinator::Figures() {
  return loop_.Call([&] { return dispatcher_.Figures(); });
}

bool Coordinator::TakesOutput(JobKey key) {
  return loop_.Call([&] { return dispatcher_.TakesOutput(key); });
}

WorkerId Coordinator::Connect(std::shared_ptr<WorkerLink> link) {
  const WorkerId id = ++last_worker_;
  loop_.Post(
      [this, id, link = std::move(link)] { dispatcher_.sessions().Connect(id, link, Now()); });
  return id;
}

void Coordinator::Receive(WorkerId id, std::string serialized_request) {
  loop_.Post([this, id, bytes = std::move(serialized_request)] {
    dispatcher_.sessions().Receive(id, bytes, Now());
  });
}

void Coordinator::Disconnect(WorkerId id) {
  loop_.Post([this, id] { dispatcher_.sessions().Disconnect(id); });
}

}  // namespace leitai
