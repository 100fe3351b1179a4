#include "coordinator/core/job_manager.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <tuple>

#include <google/protobuf/text_format.h>

#include "base/mutex.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/rules_upgrade.h"
#include "coordinator/core/stored_job_reader.h"
#include "coordinator/core/workflow_steps.h"
#include "coordinator/store/store.h"
#include "engine/game/game.h"
#include "job/kinds/registry.h"
#include "job/spec/pins.h"
#include "job/spec/program_check.h"
#include "job/spec/program_files.h"
#include "job/spec/secrets.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/submission.h"
#include "job/versions/commit_range.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// Clears what may differ each time that the same command examines the same programs.
void ForgetExaminations(v1::JobSpec& spec) {
  for (v1::Engine& engine : *spec.mutable_engines()) {
    engine.clear_profile();
    if (engine.program().has_found())
      engine.mutable_program()->mutable_found()->clear_unused_sha256();
  }
  for (v1::Variant& variant : *spec.mutable_variants()) ForgetExaminations(*variant.mutable_spec());
}

// The sender has shown that it has all that is on the branch, so it learns nothing by naming a
// repository that only the coordinator can read. The error is the same whatever the cause.
absl::Status CheckMayFollow(const v1::JobSpec& spec, bool is_daemon) {
  const v1::CommitRange& range = spec.range();
  if (range.follow().empty() ||
      GitRepository::TipOf(FollowedSource(spec, !is_daemon), range.follow()).value_or("") ==
          range.commits().rbegin()->hash())
    return absl::OkStatus();
  return BadInput(
      "--follow: the coordinator does not find {} at commit {:.12} in {}; give git= a URL or a "
      "folder that it can read by itself, or try again if the branch has just moved",
      Quoted(range.follow()), range.commits().rbegin()->hash(),
      spec.engines(0).program().bundle().repository());
}

absl::StatusOr<RequestMark> MarkOf(const Submission& submission) {
  constexpr size_t kMaxRequestIdLength = 200;
  if (submission.request_id.size() > kMaxRequestIdLength)
    return BadInput("a request id is limited to {} bytes", kMaxRequestIdLength);
  v1::JobSpec spec = submission.spec;
  ForgetExaminations(spec);
  // Unlike the bytes of a message, its text has maps in order.
  std::string content;
  std::ignore = google::protobuf::TextFormat::PrintToString(spec, &content);
  for (const Opening& opening : submission.book)
    content += fmt::format("{};{}\n", opening.fen, opening.moves);
  return RequestMark{submission.request_id, Sha256(content)};
}

absl::Status NoJobNamed() {
  return BadInput("say which job; `leitai job list` shows their numbers");
}

absl::Status SaveLabels(Store& store, JobId id, const v1::JobSpec& labels) {
  ASSIGN_OR_RETURN(StoredJob job, store.FindJob(id));
  CopyLabels(labels, job.spec);
  return store.UpdateJob(job);
}

// Those of the job, and those of its own jobs that can be read.
std::set<std::string> FilesOfFamily(Store& store, const StoredJob& job) {
  std::set<std::string> files = TravellingFiles(job.spec);
  for (const StoredStep& step : store.Steps(job.id).value_or(std::vector<StoredStep>())) {
    if (const absl::StatusOr<StoredJob> own = store.FindJob(step.id); own.ok())
      files.merge(TravellingFiles(own->spec));
  }
  return files;
}

}  // namespace

absl::Status JobManager::ResumeUnfinished() {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, store.UnfinishedJobIds());
  for (const JobId id : ids) {
    const absl::Status status = Continue(store, id);
    if (IsShortage(status)) return At(fmt::format("job {} cannot be taken up", id), status);
    LogNotResumed(id, status);
  }
  return absl::OkStatus();
}

absl::StatusOr<JobId> JobManager::Submit(Submission submission) {
  // Before the request is hashed, since a password could be guessed from that.
  ForgetPasswords(submission.spec);
  ASSIGN_OR_RETURN(const RequestMark request, MarkOf(submission));
  RETURN_IF_ERROR(CompleteSubmission(submission));
  if (is_daemon_) RETURN_IF_ERROR(CheckMayGoToFleet(submission.spec));
  RETURN_IF_ERROR(StoreInput(folder_, submission.spec));
  const absl::Status may_follow = CheckMayFollow(submission.spec, is_daemon_);
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const std::optional<JobId> earlier, store.JobOfRequest(request));
  if (earlier) return *earlier;
  RETURN_IF_ERROR(may_follow);
  for (const std::string& hash : TravellingFiles(submission.spec)) {
    if (!folder_.files().Has(hash))
      return BadInput("the job's file {} has not been uploaded, and no job here has stored it",
                      hash);
  }
  StoredJob job{.key = SecretNumber(), .daemon_owner = is_daemon_, .spec = submission.spec};
  Hold hold;
  // The lock comes before the commit, so that no one sees the job without an owner.
  RETURN_IF_ERROR(store.Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(store.AddJob(job, submission.book, request));
    RETURN_IF_ERROR(Ledger::WriteFirstRemarks(store, job.id, submission.remarks));
    ASSIGN_OR_RETURN(hold, Lock(job.id));
    return absl::OkStatus();
  }));
  submission.book = {};
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, job.id, Ledger::Use::kPlay));
  // The job is on disk, and the dispatcher saves its first totals.
  ledger.Edit();
  RETURN_IF_ERROR(Launch(store, std::move(ledger), std::move(hold)));
  return job.id;
}

absl::StatusOr<JobId> JobManager::Resume(JobId id) {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Target target, FindTarget(id));
  if (target.workflow != 0) {
    RETURN_IF_ERROR(TakeUpWorkflow(target));
    return target.workflow;
  }
  if (!RunsHere(id)) RETURN_IF_ERROR(TakeUp(target.store, id));
  return id;
}

absl::StatusOr<JobId> JobManager::Extend(const v1::ExtendJobRequest& request) {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Target target, FindTarget(request.id()));
  if (target.workflow == request.id()) {
    ASSIGN_OR_RETURN(Ledger workflow,
                     Ledger::Load(target.store, target.workflow, Ledger::Use::kRead));
    if (absl::StatusOr<v1::JobSpec> longer = workflow.job().Extended(request);
        !absl::IsUnimplemented(longer.status())) {
      ASSIGN_OR_RETURN(workflow.Edit().spec, std::move(longer));
      RETURN_IF_ERROR(workflow.Save(target.store));
      RETURN_IF_ERROR(TakeUpWorkflow(target));
      return target.workflow;
    }
  }
  if (target.members.empty() || RunsHere(target.members.back()))
    return BadInput("job {} is still running; pause it, and then extend it", request.id());
  RETURN_IF_ERROR(TakeUp(target.store, target.members.back(), &request));
  if (target.workflow == 0) return request.id();
  RETURN_IF_ERROR(TakeUpWorkflow(target));
  return target.workflow;
}

absl::Status JobManager::Stop(JobId id, v1::JobState state) {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Target target, FindTarget(id));
  if (target.workflow == 0) return StopOne(target.store, id, state);
  RETURN_IF_ERROR(SaveState(target.store, target.workflow, state));
  workflows_.erase(target.workflow);
  ASSIGN_OR_RETURN(const std::vector<StoredStep> steps, target.store.Steps(target.workflow));
  for (const StoredStep& step : steps) {
    if (!MayGoOn(step.state)) continue;
    ASSIGN_OR_RETURN(const StoredJob job, target.store.FindJob(step.id));
    if (job.parent == target.workflow) RETURN_IF_ERROR(StopOne(target.store, step.id, state));
  }
  return absl::OkStatus();
}

absl::Status JobManager::Update(const v1::UpdateJobRequest& request) {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Target target, FindTarget(request.id()));
  v1::Placement& placement = *target.job.spec.mutable_placement();
  if (request.has_priority()) placement.set_priority(request.priority());
  if (request.has_share()) placement.set_share(std::max(request.share(), 1U));
  if (request.has_name()) target.job.spec.set_name(request.name());
  if (request.has_note()) target.job.spec.set_note(request.note());
  RETURN_IF_ERROR(ReadSpec(target.job.spec).status());
  if (target.workflow != request.id())
    return RelabelOne(target.store, request.id(), target.job.spec);
  RETURN_IF_ERROR(SaveLabels(target.store, target.workflow, target.job.spec));
  if (!request.has_priority() && !request.has_share()) return absl::OkStatus();
  for (const JobId member : target.members) {
    ASSIGN_OR_RETURN(StoredJob job, target.store.FindJob(member));
    job.spec.mutable_placement()->set_priority(placement.priority());
    job.spec.mutable_placement()->set_share(placement.share());
    if (job.state != v1::JOB_STATE_FINISHED)
      RETURN_IF_ERROR(RelabelOne(target.store, member, job.spec));
  }
  return absl::OkStatus();
}

absl::Status JobManager::Discard(JobId id, const std::string& worker) {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Target target, FindTarget(id));
  bool had_any = false;
  for (const JobId member : target.members) {
    ASSIGN_OR_RETURN(const std::vector<uint64_t> units, target.store.UnitsOfWorker(member, worker));
    if (units.empty()) continue;
    had_any = true;
    RETURN_IF_ERROR(DiscardFrom(target.store, member, worker));
  }
  if (!had_any) return BadInput("job {} has no games of a worker {}", id, Quoted(worker));
  if (target.workflow == 0 || !is_daemon_) return absl::OkStatus();
  const absl::StatusOr<StoredJob> workflow = target.store.FindJob(target.workflow);
  if (workflow.ok() && workflow->state == v1::JOB_STATE_FINISHED)
    LogNotResumed(target.workflow, TakeUpWorkflow(target));
  return absl::OkStatus();
}

absl::Status JobManager::Delete(JobId id) {
  if (id == 0) return NoJobNamed();
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  {
    const MutexLock lock(mutex_);
    // A damaged job can be deleted too, though its files are then not known.
    const absl::StatusOr<StoredJob> job = store.FindJob(id);
    if (absl::IsNotFound(job.status())) return job.status();
    if (job.ok() && job->parent != 0)
      return BadInput("job {} is part of job {}; delete that one, and it goes too", id,
                      job->parent);
    if (workflows_.contains(id)) Advance(store, id);
    const absl::StatusOr<Hold> hold = Lock(id);
    if (hold.status().code() == kOwnedElsewhere)
      return BadInput("job {} is running; cancel it first", id);
    RETURN_IF_ERROR(hold.status());
    std::set<std::string> files = job.ok() ? FilesOfFamily(store, *job) : std::set<std::string>();
    RETURN_IF_ERROR(store.DeleteJob(id));
    LogInfo({"job_deleted", id}, "job {} is deleted", id);
    RemoveUnusedFiles(store, std::move(files)).IgnoreError();
  }
  // The job is gone, and the next deletion frees what this one cannot.
  if (const absl::Status purged = store.Purge(); !purged.ok())
    LogWarning({"store_failed", id}, "job {}'s room is not freed yet: {}", id, MessageOf(purged));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<std::string>> JobManager::OwnerOf(JobId id) const {
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  ASSIGN_OR_RETURN(const StoredJob job, store.FindJob(id));
  return folder_.job_locks().OwnerOf(job.parent != 0 ? job.parent : id);
}

absl::StatusOr<JobManager::Target> JobManager::FindTarget(JobId id) {
  if (id == 0) return NoJobNamed();
  ASSIGN_OR_RETURN(Store store, folder_.Connect());
  Target target{std::move(store)};
  ASSIGN_OR_RETURN(target.job, target.store.FindJob(id));
  target.workflow = IsWorkflow(target.job.spec) ? id : target.job.parent;
  target.members = {id};
  if (target.workflow == 0) return target;

  if (workflows_.contains(target.workflow)) {
    target.workflow_hold = workflows_.at(target.workflow);
    // Its last job may have ended a moment ago.
    Advance(target.store, target.workflow);
  } else {
    ASSIGN_OR_RETURN(target.workflow_hold, Lock(target.workflow));
  }
  if (target.workflow != id) return target;
  ASSIGN_OR_RETURN(const v1::Job workflow, StoredJobReader(target.store).Get(id));
  target.members.clear();
  for (const v1::Job& job : workflow.jobs()) target.members.push_back(job.id());
  return target;
}

absl::StatusOr<JobManager::Hold> JobManager::Lock(JobId id) const {
  ASSIGN_OR_RETURN(Hold hold, folder_.job_locks().Acquire(id, address_));
  if (hold) return hold;
  return absl::Status(kOwnedElsewhere,
                      fmt::format("job {0} is running in another process; follow it with "
                                  "`leitai job watch {0}`",
                                  id));
}

bool JobManager::RunsHere(JobId id) {
  return loop_.Call([&] { return dispatcher_.Describe(id, Detail::kProgress).has_value(); });
}

absl::Status JobManager::Continue(Store& store, JobId id) {
  ASSIGN_OR_RETURN(Hold hold, Lock(id));
  RETURN_IF_ERROR(AdoptCurrentRules(store, id));
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kPlay));
  if (ledger.stored().state != v1::JOB_STATE_RUNNING) return absl::OkStatus();
  RETURN_IF_ERROR(Revive(ledger));
  return Launch(store, std::move(ledger), std::move(hold));
}

absl::Status JobManager::TakeUp(Store& store, JobId id, const v1::ExtendJobRequest* extension) {
  ASSIGN_OR_RETURN(Hold hold, Lock(id));
  RETURN_IF_ERROR(AdoptCurrentRules(store, id));
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kPlay));
  StoredJob& job = ledger.Edit();
  if (extension != nullptr) {
    if (extension->generations() > 0) return BadInput("job {} has no generations to add to", id);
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
  return Launch(store, std::move(ledger), std::move(hold));
}

absl::Status JobManager::Revive(Ledger& ledger) const {
  StoredJob& job = ledger.Edit();
  // A local run may have made the job in this data folder.
  if (is_daemon_) RETURN_IF_ERROR(CheckMayGoToFleet(job.spec));
  RETURN_IF_ERROR(CheckVersions(ledger.setup()));
  RETURN_IF_ERROR(CheckBuiltinEngines(ledger.setup()));
  // The cause may have been mended, so a worker tries the program again.
  for (v1::Engine& engine : *job.spec.mutable_engines()) {
    if (!engine.profile().failure().empty()) engine.clear_profile();
  }
  job.state = v1::JOB_STATE_RUNNING;
  job.error.clear();
  job.incidents.clear_fault_is_in_job();
  job.daemon_owner = is_daemon_;
  ++job.epoch;
  return absl::OkStatus();
}

absl::Status JobManager::Launch(Store& store, Ledger ledger, Hold hold) {
  if (ledger.job().AsWorkflow() == nullptr)
    return loop_.Call([&] { return dispatcher_.Start(std::move(ledger), std::move(hold)); });
  workflows_[ledger.stored().id] = std::move(hold);
  if (!ledger.stored().spec.range().follow().empty())
    followers_[ledger.stored().id] = ledger.stored().spec;
  Advance(store, ledger.stored().id);
  return absl::OkStatus();
}

absl::Status JobManager::StopOne(Store& store, JobId id, v1::JobState state) {
  ASSIGN_OR_RETURN(const bool here, loop_.Call([&] { return dispatcher_.Withdraw(id, state); }));
  if (here) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Hold hold, Lock(id));
  return SaveState(store, id, state);
}

absl::Status JobManager::RelabelOne(Store& store, JobId id, const v1::JobSpec& labels) {
  ASSIGN_OR_RETURN(const bool here, loop_.Call([&] { return dispatcher_.Relabel(id, labels); }));
  if (here) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Hold hold, Lock(id));
  return SaveLabels(store, id, labels);
}

absl::Status JobManager::DiscardFrom(Store& store, JobId id, const std::string& worker) {
  ASSIGN_OR_RETURN(const bool here, loop_.Call([&] { return dispatcher_.Discard(id, worker); }));
  if (here) return absl::OkStatus();
  ASSIGN_OR_RETURN(Hold hold, Lock(id));
  ASSIGN_OR_RETURN(StoredJob job, store.FindJob(id));
  if (job.state == v1::JOB_STATE_FINISHED) job.state = v1::JOB_STATE_RUNNING;
  job.incidents.clear_fault_is_in_job();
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
  if (status.ok() && job.state == v1::JOB_STATE_RUNNING && is_daemon_) {
    status = Revive(*ledger);
    if (status.ok()) status = Launch(store, *std::move(ledger), std::move(hold));
  } else if (status.ok()) {
    status = ledger->Save(store);
  }
  LogNotResumed(id, status);
  return absl::OkStatus();
}

absl::Status JobManager::SaveState(Store& store, JobId id, v1::JobState state,
                                   const std::string& error) {
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kRead));
  if (!MayGoOn(ledger.stored().state)) return absl::OkStatus();
  ledger.Edit().state = state;
  ledger.Edit().error = error;
  return ledger.Save(store);
}

void JobManager::LogNotResumed(JobId id, const absl::Status& status) {
  if (!status.ok())
    LogWarning({"job_not_resumed", id}, "job {} is not resumed: {}", id, MessageOf(status));
}

absl::Status JobManager::RemoveUnusedFiles(Store& store, std::set<std::string> unused) const {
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
