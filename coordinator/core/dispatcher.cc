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

absl::Status Dispatcher::Start(Ledger ledger, std::shared_ptr<JobLock> lock) {
  const JobKey key = ledger.stored().key;
  const JobId id = ledger.stored().id;
  ASSIGN_OR_RETURN(std::vector<uint64_t> complete, store_.UnitsWithResults(id, ledger.counted()));
  LogInfo({"job_running", id}, "job {} is running", id);
  Running& job = jobs_.emplace(key, Running{std::move(ledger), std::move(lock)}).first->second;
  job.has_unsaved_spec = job.ledger.has_unsaved_changes();
  job.was_played = job.ledger.counted() > 0 || !complete.empty();
  Schedule(job, std::move(complete));
  for (const v1::Engine& engine : job.ledger.stored().spec.engines()) {
    if (!engine.profile().failure().empty())
      End(job, v1::JOB_STATE_FAILED, engine.profile().failure());
  }
  return absl::OkStatus();
}

void Dispatcher::Schedule(Running& job, std::vector<uint64_t> complete) {
  const Ledger& ledger = job.ledger;
  const v1::Placement& placement = ledger.stored().spec.placement();
  scheduler_.AddJob(ledger.stored().key, {.units = ledger.job().planned_units(),
                                          .prefix = ledger.counted(),
                                          .complete = std::move(complete),
                                          .epoch = ledger.stored().epoch,
                                          .reproducible = ledger.setup().reproducible(),
                                          .slots = ledger.setup().slots(),
                                          .lookahead = ledger.job().lookahead(),
                                          .priority = placement.priority(),
                                          .share = static_cast<int>(placement.share())});
  job.has_new_results = true;
  for (const WorkerId id : roster_.Greeted()) Offer(id, job);
}

void Dispatcher::Unschedule(JobKey key) {
  scheduler_.RemoveJob(key);
  for (const WorkerId id : roster_.Greeted()) {
    v1::WorkResponse& message = roster_.MessageTo(id);
    message.add_closed_jobs(key);
    // A worker closes jobs before it reads offers, so an offer in this message would outlive it.
    auto& offers = *message.mutable_offers();
    offers.erase(std::remove_if(offers.begin(), offers.end(),
                                [&](const v1::Offer& offer) { return offer.job() == key; }),
                 offers.end());
  }
}

absl::StatusOr<bool> Dispatcher::Withdraw(JobId id, v1::JobState state) {
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return false;
  // What has arrived still counts, and may even finish the job.
  RETURN_IF_ERROR(store_failure_ = CommitResults());
  Running& job = jobs_.at(*key);
  const v1::JobState before = job.ledger.stored().state;
  if (job.is_running()) job.ledger.Edit().state = state;
  store_failure_ = job.ledger.Save(store_);
  job.ledger.Edit().state = before;
  RETURN_IF_ERROR(store_failure_);
  End(job, state);
  jobs_.erase(*key);
  on_job_stopped_();
  return true;
}

absl::StatusOr<bool> Dispatcher::Discard(JobId id, const std::string& worker) {
  if (!KeyOf(id)) return false;
  RETURN_IF_ERROR(store_failure_ = Persist(false));
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return false;
  RETURN_IF_ERROR(Exclude(jobs_.at(*key), {{worker, ""}}));
  return true;
}

absl::StatusOr<bool> Dispatcher::Place(JobId id, const v1::Placement& placement) {
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return false;
  Ledger& ledger = jobs_.at(*key).ledger;
  const v1::Placement before = std::exchange(*ledger.Edit().spec.mutable_placement(), placement);
  if (absl::Status saved = ledger.Save(store_); !saved.ok()) {
    *ledger.Edit().spec.mutable_placement() = before;
    return saved;
  }
  scheduler_.Place(*key, placement.priority(), static_cast<int>(placement.share()));
  return true;
}

std::optional<v1::Job> Dispatcher::Describe(JobId id, Detail detail) const {
  const std::optional<JobKey> key = KeyOf(id);
  if (!key) return std::nullopt;
  const Running& job = jobs_.at(*key);
  v1::Job described = job.ledger.Describe(detail);
  if (!store_failure_.ok() && options_.is_private) {
    // Someone is waiting at the terminal, and can resume the job once the disk is mended.
    described.set_state(v1::JOB_STATE_FAILED);
    described.set_error(MessageOf(store_failure_));
  } else if (job.is_running()) {
    described.set_waiting(WhyWaiting(job));
  }
  return described;
}

std::string Dispatcher::WhyWaiting(const Running& job) const {
  if (!store_failure_.ok()) return "results cannot be stored: " + MessageOf(store_failure_);
  const Scheduler::JobLoad load = scheduler_.LoadOf(job.ledger.stored().key);
  const auto sharing =
      std::ranges::count_if(sharing_cores_, [&](WorkerId id) { return job.workers.Has(id); });
  if (sharing > 0 && (options_.is_private || sharing >= load.workers))
    return "games take turns for the cores with this user's other Leitai commands and workers";
  if (load.workers == 0 && !options_.is_private) {
    if (const std::string held = job.workers.HeldMachine(); !held.empty()) {
      return fmt::format("worker {} has had only forfeits, and waits for another to compare with",
                         held);
    }
    if (!job.failure.empty() && !job.was_played) {
      return fmt::format("no worker can take it, and it fails unless a fit one joins within {}; {}",
                         DurationText(options_.fit_worker_wait), job.failure);
    }
    if (roster_.members().empty()) return "no worker is connected";
    return job.refusal.empty() ? "" : "no worker can take it; " + job.refusal;
  }
  const auto outranks = [&](const auto& other) {
    return other.second.ledger.stored().spec.placement().priority() >
           job.ledger.stored().spec.placement().priority();
  };
  const bool is_outranked =
      load.leased == 0 && load.open > 0 && std::ranges::any_of(jobs_, outranks);
  return is_outranked ? "jobs of higher priority have the workers" : "";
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
  StoredJob& stored = job.ledger.Edit();
  stored.state = state;
  stored.error = error;
  LogInfo({"job_stopped", stored.id}, "job {} has stopped: {}{}{}", stored.id,
          EnumWord(v1::JobState_Name(state), "JOB_STATE_"), error.empty() ? "" : ": ", error);
  Unschedule(stored.key);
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
  now_ = now;
  const bool new_round = now >= next_round_;
  if (new_round) {
    next_round_ = now + kRoundInterval;
    CheckWorkers(now);
    for (auto& [key, job] : jobs_) {
      ReviewFailures(job);
      job.is_due_for_review = true;
    }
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
    ReviewForfeits(job);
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
  for (auto& [key, job] : jobs_) RETURN_IF_ERROR(CountResults(job));
  return absl::OkStatus();
}

absl::Status Dispatcher::CountResults(Running& job) {
  if (!job.has_new_results && !job.is_due_for_review) return absl::OkStatus();
  Ledger& ledger = job.ledger;
  if (job.has_new_results) RETURN_IF_ERROR(ledger.CatchUp(store_));
  scheduler_.Advance(ledger.stored().key, ledger.counted());
  const bool ends = !ledger.halt().ok() || ledger.finished();
  if (!options_.is_private && job.is_running() && (ends || job.is_due_for_review)) {
    if (const auto causes = FindUnfit(job, ends); !causes.empty()) return Exclude(job, causes);
  }
  job.has_new_results = job.is_due_for_review = false;
  if (!ledger.halt().ok()) End(job, v1::JOB_STATE_FAILED, MessageOf(ledger.halt()));
  if (ledger.finished()) End(job, v1::JOB_STATE_FINISHED);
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
  sharing_cores_.clear();
  jobs_.clear();
  scheduler_ = {};
}

}  // namespace leitai
