#include "coordinator/core/dispatcher.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/system/log.h"
#include "base/time.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/fleet_status.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/job_locks.h"
#include "coordinator/store/store.h"
#include "job/games/game_tally.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

// Results that arrive within this time share one write to the disk.
constexpr Duration kCommitInterval = 20ms;

// Between checks for silent workers, saves of the totals, and tries of a store that fails.
constexpr Duration kRoundInterval = 1s;

constexpr size_t kRoundsRemembered = 301;

// The work that a worker holds in reserve. A fleet's must last through a coordinator's restart.
constexpr Duration kPrivateHorizon = 500ms;

constexpr Duration kFleetHorizon = 3s;

v1::LeaseId IdOf(const Lease& lease) {
  v1::LeaseId id;
  id.set_job(lease.job);
  id.set_unit(lease.unit);
  id.set_attempt(lease.attempt);
  return id;
}

}  // namespace

Dispatcher::Dispatcher(Store& store, FleetOptions options, std::function<void()> on_job_stopped)
    : store_(store),
      on_job_stopped_(std::move(on_job_stopped)),
      fleet_{options, Scheduler(options.is_private ? kPrivateHorizon : kFleetHorizon)} {}

absl::Status Dispatcher::Start(Ledger ledger, std::shared_ptr<JobLock> lock) {
  const JobId id = ledger.stored().id;
  ASSIGN_OR_RETURN(std::vector<uint64_t> complete, store_.UnitsWithResults(id, ledger.counted()));
  LogInfo({"job_running", id}, "job {} is running", id);
  RunningJob& job = jobs_.Add(std::move(ledger), std::move(lock));
  job.has_unsaved_spec = job.ledger.has_unsaved_changes();
  job.was_played = job.ledger.counted() > 0 || !complete.empty();
  jobs_.Schedule(job, std::move(complete));
  for (const v1::Engine& engine : job.ledger.stored().spec.engines()) {
    if (!engine.profile().failure().empty()) jobs_.EndForGood(job, engine.profile().failure());
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Dispatcher::Withdraw(JobId id, v1::JobState state) {
  RunningJob* job = jobs_.FindById(id);
  if (job == nullptr) return false;
  // What has arrived still counts, and may even finish the job.
  RETURN_IF_ERROR(store_failure_ = CommitResults());
  const v1::JobState before = job->ledger.stored().state;
  if (job->is_running()) job->ledger.Edit().state = state;
  store_failure_ = job->ledger.Save(store_);
  job->ledger.Edit().state = before;
  RETURN_IF_ERROR(store_failure_);
  jobs_.End(*job, state);
  jobs_.Remove(job->ledger.stored().key);
  on_job_stopped_();
  return true;
}

absl::StatusOr<bool> Dispatcher::Discard(JobId id, const std::string& worker) {
  if (jobs_.FindById(id) == nullptr) return false;
  RETURN_IF_ERROR(store_failure_ = Persist(false));
  RunningJob* job = jobs_.FindById(id);
  if (job == nullptr) return false;
  RETURN_IF_ERROR(fitness_.Exclude(*job, {{worker, ""}}));
  return true;
}

absl::StatusOr<bool> Dispatcher::Relabel(JobId id, const v1::JobSpec& labels) {
  RunningJob* job = jobs_.FindById(id);
  if (job == nullptr) return false;
  Ledger& ledger = job->ledger;
  const v1::JobSpec before = ledger.stored().spec;
  CopyLabels(labels, ledger.Edit().spec);
  if (absl::Status saved = ledger.Save(store_); !saved.ok()) {
    ledger.Edit().spec = before;
    return saved;
  }
  const v1::Placement& placement = labels.placement();
  fleet_.scheduler.Place(ledger.stored().key, placement.priority(),
                         static_cast<int>(placement.share()));
  return true;
}

std::optional<v1::Job> Dispatcher::Describe(JobId id, Detail detail) {
  const RunningJob* job = jobs_.FindById(id);
  if (job == nullptr) return std::nullopt;
  v1::Job described = job->ledger.Describe(detail);
  if (!store_failure_.ok() && fleet_.options.is_private) {
    // Someone is waiting at the terminal, and can resume the job once the disk is mended.
    described.set_state(v1::JOB_STATE_FAILED);
    described.set_error(MessageOf(store_failure_));
  } else if (job->is_running()) {
    described.set_waiting(store_failure_.ok()
                              ? WhyWaiting(fleet_, jobs_, *job)
                              : "results cannot be stored: " + MessageOf(store_failure_));
  }
  return described;
}

FleetFigures Dispatcher::Figures() const {
  FleetFigures figures = FiguresOf(fleet_, jobs_);
  figures.recent_games = recent_games_;
  figures.store_is_failing = !store_failure_.ok();
  return figures;
}

TimePoint Dispatcher::Settle(TimePoint now) {
  fleet_.now = now;
  const bool new_round = now >= next_round_;
  if (new_round) {
    next_round_ = now + kRoundInterval;
    sessions_.CheckAll(now, kRoundInterval);
    for (auto& [key, job] : jobs_) {
      fitness_.ReviewFailures(job);
      job.is_due_for_review = true;
    }
    recent_games_.push_back({now, fleet_.counters.games});
    if (recent_games_.size() > kRoundsRemembered) recent_games_.pop_front();
  }
  const auto unsettled = [&] {
    return writer_.has_pending() || std::ranges::any_of(jobs_, [](const auto& entry) {
             const RunningJob& job = entry.second;
             return job.has_new_results || job.ledger.has_unsaved_incidents() || !job.is_running();
           });
  };
  // A job's end is saved at once.
  if (jobs_.TakeNewEnds()) next_commit_ = {};
  if (new_round || (now >= next_commit_ && unsettled())) {
    const absl::Status before = std::exchange(store_failure_, Persist(new_round));
    if (before.ok() && !store_failure_.ok()) {
      LogWarning({"store_failed"}, "results cannot be stored, so none are acknowledged: {}",
                 MessageOf(store_failure_));
    } else if (!before.ok() && store_failure_.ok()) {
      LogInfo({"store_recovered"}, "results are being stored again");
    }
    jobs_.TakeNewEnds();
    next_commit_ = store_failure_.ok() ? now + kCommitInterval : next_round_;
  }
  SendDecisions(now);
  if (new_round) fleet_.roster.HastenAcknowledgements();
  fleet_.roster.SendMessages(now);
  if (jobs_.TakeNewEnds()) next_commit_ = {};
  return unsettled() ? std::min(next_commit_, next_round_) : next_round_;
}

absl::Status Dispatcher::Persist(bool save_totals) {
  RETURN_IF_ERROR(CommitResults());
  for (auto next = jobs_.begin(); next != jobs_.end();) {
    auto& [key, job] = *next++;
    const bool ended = !job.is_running();
    if (ended || (save_totals && job.ledger.has_unsaved_changes()))
      RETURN_IF_ERROR(job.ledger.Save(store_));
    if (!ended) continue;
    jobs_.Remove(key);
    on_job_stopped_();
  }
  return absl::OkStatus();
}

absl::Status Dispatcher::CommitResults() {
  for (auto& [key, job] : jobs_) {
    if (job.has_unsaved_spec) RETURN_IF_ERROR(job.ledger.Save(store_));
    job.has_unsaved_spec = false;
    fitness_.ReviewForfeits(job);
  }
  RETURN_IF_ERROR(writer_.Commit());
  for (auto& [key, job] : jobs_) RETURN_IF_ERROR(CountResults(job));
  return absl::OkStatus();
}

absl::Status Dispatcher::CountResults(RunningJob& job) {
  if (!job.has_new_results && !job.is_due_for_review) return absl::OkStatus();
  Ledger& ledger = job.ledger;
  if (job.has_new_results) RETURN_IF_ERROR(ledger.CatchUp(store_));
  fleet_.scheduler.Advance(ledger.stored().key, ledger.counted(), ledger.job().horizon());
  const bool ends = !ledger.halt().ok() || ledger.finished();
  if (!fleet_.options.is_private && job.is_running() && (ends || job.is_due_for_review)) {
    if (const auto causes = fitness_.FindUnfit(job, ends); !causes.empty())
      return fitness_.Exclude(job, causes);
  }
  job.has_new_results = job.is_due_for_review = false;
  if (!ledger.halt().ok()) {
    // An engine that has played well for a while may have been let down by its machine.
    const uint64_t first_units = ledger.setup().engines.size() * GameTally::kMaxForfeitsInARow;
    if (ledger.counted() <= first_units) jobs_.EndForGood(job, MessageOf(ledger.halt()));
    jobs_.End(job, v1::JOB_STATE_FAILED, MessageOf(ledger.halt()));
  }
  if (!ledger.finished()) return absl::OkStatus();
  if (const absl::Status failure = ledger.job().Failure(); !failure.ok())
    jobs_.EndForGood(job, MessageOf(failure));
  jobs_.End(job, v1::JOB_STATE_FINISHED);
  return absl::OkStatus();
}

void Dispatcher::SendDecisions(TimePoint now) {
  const Scheduler::Decisions decisions = fleet_.scheduler.Decide(now);
  for (const Lease& lease : decisions.hopeless) {
    RunningJob* job = jobs_.Find(lease.job);
    if (job == nullptr) continue;
    jobs_.End(*job, v1::JOB_STATE_FAILED,
              fmt::format(
                  "{} was tried {} times, in the end alone, and each time its worker died, hung or "
                  "gave no sound result{}{}",
                  job->ledger.job().UnitText(lease.unit), Scheduler::kStrikesBeforeFailure,
                  job->void_cause.empty() ? "" : "; ", job->void_cause));
  }
  for (const Lease& lease : decisions.replacements) {
    RunningJob* job = jobs_.Find(lease.job);
    if (job == nullptr) continue;
    v1::Incidents& incidents = job->ledger.EditIncidents();
    incidents.set_revoked_attempts(incidents.revoked_attempts() + 1);
    ++fleet_.counters.revoked_attempts;
  }
  for (const auto& [worker, lease] : decisions.revoked) {
    if (fleet_.roster.Find(worker) != nullptr)
      *fleet_.roster.MessageTo(worker).add_revoked() = IdOf(lease);
  }
  for (const auto& [worker, lease] : decisions.granted) {
    const RunningJob* job = jobs_.Find(lease.job);
    if (job == nullptr) continue;
    v1::Lease& message = *fleet_.roster.MessageTo(worker).add_leases();
    *message.mutable_id() = IdOf(lease);
    *message.mutable_task() = job->ledger.job().Plan(lease.unit);
  }
}

void Dispatcher::Shutdown() {
  if (const absl::Status saved = Persist(true); !saved.ok())
    LogWarning({"store_failed"}, "{}", MessageOf(saved));
  // With no one to tell, no worker hears that its jobs are gone or its results unwanted.
  fleet_.roster = {};
  fleet_.sharing_cores.clear();
  jobs_.Clear();
  fleet_.scheduler = {};
}

}  // namespace leitai
