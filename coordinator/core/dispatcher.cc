// The dispatcher's jobs: their start and end, and each round of commits and leases.
#include "coordinator/core/dispatcher.h"

#include <algorithm>

#include "base/log.h"
#include "proto/wire/convert.h"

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
      options_(std::move(options)),
      on_job_stopped_(std::move(on_job_stopped)),
      scheduler_(options_.is_private ? kPrivateHorizon : kFleetHorizon),
      random_(options_.secret_seed) {}

absl::Status Dispatcher::Start(Ledger ledger, std::shared_ptr<FileLock> lock) {
  const StoredJob& stored = ledger.stored();
  const JobKey key = stored.key;
  JobTerms terms{.units = ledger.job().planned_units(),
                 .prefix = ledger.counted(),
                 .epoch = stored.epoch,
                 .reproducible = ledger.setup().reproducible(),
                 .slots = ledger.setup().slots(),
                 .lookahead = ledger.job().lookahead(),
                 .priority = stored.spec.placement().priority(),
                 .share = static_cast<int>(stored.spec.placement().share())};
  ASSIGN_OR_RETURN(terms.complete, store_.UnitsWithResults(stored.id, terms.prefix));
  scheduler_.AddJob(key, std::move(terms));
  LogInfo({"job_running", stored.id}, "job {} is running", stored.id);
  Running& job = jobs_.emplace(key, Running{std::move(ledger), std::move(lock)}).first->second;
  job.has_new_results = true;
  for (const v1::Engine& engine : job.ledger.stored().spec.engines()) {
    if (!engine.profile().failure().empty())
      End(job, v1::JOB_STATE_FAILED, engine.profile().failure());
  }
  for (const WorkerId id : roster_.Greeted()) Offer(id, job);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<FileLock>> Dispatcher::Withdraw(JobId id, v1::JobState state) {
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return nullptr;
  Running& job = jobs_.at(*key);
  std::shared_ptr<FileLock> lock = job.lock;
  // What has arrived still counts, and may even finish the job.
  store_failure_ = CommitResults();
  if (state == v1::JOB_STATE_RUNNING) RETURN_IF_ERROR(store_failure_);
  End(job, state);
  RETURN_IF_ERROR(store_failure_ = Persist(false));
  return lock;
}

absl::StatusOr<bool> Dispatcher::Place(JobId id, const v1::Placement& placement) {
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return false;
  Ledger& ledger = jobs_.at(*key).ledger;
  *ledger.Edit().spec.mutable_placement() = placement;
  scheduler_.Place(*key, placement.priority(), static_cast<int>(placement.share()));
  RETURN_IF_ERROR(ledger.Save(store_));
  return true;
}

std::optional<v1::Job> Dispatcher::Describe(JobId id, Detail detail) const {
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return std::nullopt;
  const Running& job = jobs_.at(*key);
  const Scheduler::JobLoad load = scheduler_.LoadOf(*key);
  v1::Job described = job.ledger.Describe(detail);
  const auto outranks = [&](const auto& other) {
    return other.second.ledger.stored().spec.placement().priority() >
           described.spec().placement().priority();
  };
  if (!store_failure_.ok() && options_.is_private) {
    // Someone is waiting at the terminal, and can resume the job once the disk is mended.
    described.set_state(v1::JOB_STATE_FAILED);
    described.set_error(MessageOf(store_failure_));
  } else if (!store_failure_.ok()) {
    described.set_waiting("results cannot be stored: " + MessageOf(store_failure_));
  } else if (load.workers == 0 && !options_.is_private) {
    if (!job.refusal.empty()) described.set_waiting("no worker can take it; " + job.refusal);
    if (roster_.members().empty()) described.set_waiting("no worker is connected");
  } else if (load.leased == 0 && load.open > 0 && std::ranges::any_of(jobs_, outranks)) {
    described.set_waiting("jobs of higher priority have the workers");
  }
  return described;
}

Dispatcher::Running* Dispatcher::Find(JobKey key) {
  const auto found = jobs_.find(key);
  return found == jobs_.end() || !found->second.is_running() ? nullptr : &found->second;
}

std::optional<JobKey> Dispatcher::KeyOf(JobId id) const {
  for (const auto& [key, job] : jobs_) {
    if (job.ledger.stored().id == id) return key;
  }
  return std::nullopt;
}

void Dispatcher::End(Running& job, v1::JobState state, const std::string& error) {
  if (!job.is_running()) return;
  job.withdrawn = true;
  StoredJob& stored = job.ledger.Edit();
  stored.state = state;
  stored.error = error;
  if (state != v1::JOB_STATE_RUNNING) {
    LogInfo({"job_stopped", stored.id}, "job {} has stopped: {}{}{}", stored.id,
            EnumWord(v1::JobState_Name(state), "JOB_STATE_"), error.empty() ? "" : ": ", error);
  }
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

void Dispatcher::CheckWorkers(TimePoint now) {
  for (const WorkerId id : roster_.CheckSilence(now, options_.silence_limit, kRoundInterval)) {
    if (options_.on_silent_worker) options_.on_silent_worker(roster_.Find(id)->facts.name());
    ++counters_.silent_workers;
    Dismiss(id, absl::UnavailableError("it has been silent for too long"));
  }
  std::vector<std::pair<WorkerId, absl::Status>> revoked;
  for (const auto& [id, member] : roster_.members()) {
    if (absl::Status status = member.link->CheckToken(); !status.ok())
      revoked.emplace_back(id, std::move(status));
  }
  for (const auto& [id, cause] : revoked) Dismiss(id, cause);
}

TimePoint Dispatcher::Settle(TimePoint now) {
  const bool new_round = now >= next_round_;
  if (new_round) {
    next_round_ = now + kRoundInterval;
    CheckWorkers(now);
    recent_games_.push_back({now, counters_.games});
    if (recent_games_.size() > kRoundsRemembered) recent_games_.pop_front();
  }
  const auto unsettled = [&] {
    return !pending_.empty() || std::ranges::any_of(jobs_, [](const auto& entry) {
      const Running& job = entry.second;
      return job.has_new_results || job.ledger.has_unsaved_incidents() || !job.is_running();
    });
  };
  if (new_round || (now >= next_commit_ && unsettled())) {
    const absl::Status before = std::exchange(store_failure_, Persist(new_round));
    if (before.ok() && !store_failure_.ok()) {
      LogWarning({"store_failed"}, "results cannot be stored, so none are acknowledged: {}",
                 MessageOf(store_failure_));
    } else if (!before.ok() && store_failure_.ok()) {
      LogInfo({"store_recovered"}, "results are being stored again");
    }
    next_commit_ = store_failure_.ok() ? now + kCommitInterval : next_round_;
  }
  SendDecisions(now);
  roster_.SendMessages(now);
  return unsettled() ? std::min(next_commit_, next_round_) : next_round_;
}

absl::Status Dispatcher::CommitResults() {
  for (auto& [key, job] : jobs_) {
    if (job.has_unsaved_spec) RETURN_IF_ERROR(job.ledger.Save(store_));
    job.has_unsaved_spec = false;
  }
  const bool has_incidents = std::ranges::any_of(
      jobs_, [](const auto& entry) { return entry.second.ledger.has_unsaved_incidents(); });
  if (!pending_.empty() || !unsaved_quarantine_.empty() || has_incidents) {
    RETURN_IF_ERROR(store_.Transact([&]() -> absl::Status {
      for (const std::string& name : unsaved_quarantine_)
        RETURN_IF_ERROR(store_.Quarantine(name, quarantine_.at(name)));
      for (const Pending& pending : pending_) {
        if (pending.attempt) RETURN_IF_ERROR(store_.AddAttempt(*pending.attempt));
      }
      for (const auto& [key, job] : jobs_) RETURN_IF_ERROR(job.ledger.WriteIncidents(store_));
      return absl::OkStatus();
    }));
    unsaved_quarantine_.clear();
    for (auto& [key, job] : jobs_) job.ledger.MarkIncidentsSaved();
    ++counters_.commits;
  }
  for (Pending& pending : std::exchange(pending_, {})) {
    if (pending.attempt) counters_.games += pending.attempt->games.size();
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
    const bool ended = !entry->second.is_running();
    if (ended || (save_totals && ledger.has_unsaved_changes()))
      RETURN_IF_ERROR(ledger.Save(store_));
    entry = ended ? jobs_.erase(entry) : std::next(entry);
    if (ended) on_job_stopped_();
  }
  return absl::OkStatus();
}

void Dispatcher::SendDecisions(TimePoint now) {
  const Scheduler::Decisions decisions = scheduler_.Decide(now);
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
  for (const Lease& lease : decisions.replacements) {
    Running* job = Find(lease.job);
    if (job == nullptr) continue;
    v1::Incidents& incidents = job->ledger.EditIncidents();
    incidents.set_revoked_attempts(incidents.revoked_attempts() + 1);
    ++counters_.revoked_attempts;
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
  if (const absl::Status saved = Persist(true); !saved.ok())
    LogWarning({"store_failed"}, "{}", MessageOf(saved));
  // With no one to tell, no worker hears that its jobs are gone or its results unwanted.
  roster_ = {};
  jobs_.clear();
  scheduler_ = {};
}

}  // namespace leitai
