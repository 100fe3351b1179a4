// The scheduler's books: who holds what, and which result counts.
#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <utility>

namespace leitai {
namespace {

using UnitState = UnitTable::Unit::State;

constexpr size_t kMaxWaitingChecks = 256;

}  // namespace

Scheduler::Job* Scheduler::FindJob(JobKey key) {
  const auto found = jobs_.find(key);
  return found == jobs_.end() ? nullptr : &found->second;
}

Scheduler::Worker* Scheduler::FindWorker(WorkerId id) {
  const auto found = workers_.find(id);
  return found == workers_.end() ? nullptr : &found->second;
}

void Scheduler::AddJob(JobKey key, JobTerms terms) {
  UnitTable units(terms.units, terms.prefix, std::exchange(terms.complete, {}), terms.epoch);
  jobs_.insert_or_assign(key, Job{.terms = terms, .units = std::move(units)});
  Place(key, terms.priority, terms.share);
}

void Scheduler::RemoveJob(JobKey key) {
  for (const auto& [id, worker] : workers_) Decline(id, key);
  jobs_.erase(key);
  std::erase_if(decisions_.revoked, [&](const Grant& grant) { return grant.lease.job == key; });
  std::erase_if(decisions_.hopeless, [&](const Lease& lease) { return lease.job == key; });
}

void Scheduler::Place(JobKey key, int priority, int share) {
  Job* job = FindJob(key);
  if (job == nullptr) return;
  job->terms.priority = priority;
  job->terms.share = std::max(share, 1);
  // It is owed nothing for the time before it joined its equals.
  job->used = 0;
  for (const auto& [other_key, other] : jobs_) {
    if (other.terms.priority == priority) job->used = std::max(job->used, other.used);
  }
}

void Scheduler::Advance(JobKey key, uint64_t prefix, uint64_t horizon) {
  Job* job = FindJob(key);
  if (job == nullptr) return;
  job->terms.prefix = prefix;
  job->terms.horizon = horizon;
  job->units.Advance(prefix);
}

void Scheduler::AddWorker(WorkerId id, int slots, uint64_t machine) {
  workers_[id] = {.slots = slots, .machine = machine, .heard_at = ++messages_};
  slots_ += slots;
}

void Scheduler::RemoveWorker(WorkerId id) {
  Worker* worker = FindWorker(id);
  if (worker == nullptr) return;
  for (const Lease& lease : std::set(worker->leases)) {
    Release(id, lease, Blame::kUnit);
    Job& job = jobs_.at(lease.job);
    // A unit that is raced or checked gets no strike.
    UnitTable::Unit* unit = job.units.Find(lease.unit);
    if (unit == nullptr || unit->state != UnitState::kOpen) continue;
    unit->lost_at = messages_;
    job.struck_by_machine[worker->machine].push_back(lease.unit);
  }
  Retire(id);
  slots_ -= worker->slots;
  workers_.erase(id);
  hungry_.erase(id);
}

void Scheduler::Hear(WorkerId id) {
  if (Worker* worker = FindWorker(id)) worker->heard_at = ++messages_;
}

void Scheduler::Return(WorkerId id, JobKey key, bool has_job) {
  const Worker* worker = FindWorker(id);
  Job* job = FindJob(key);
  if (worker == nullptr || job == nullptr) return;
  const auto struck = job->struck_by_machine.extract(worker->machine);
  if (struck.empty() || !has_job) return;
  for (const uint64_t number : struck.mapped()) {
    if (UnitTable::Unit* unit = job->units.Find(number))
      unit->strikes.erase(std::ranges::find(unit->strikes, worker->machine));
  }
}

void Scheduler::Retire(WorkerId id) {
  Worker* worker = FindWorker(id);
  if (worker == nullptr) return;
  worker->retired = true;
  for (const JobKey key : std::set(worker->jobs)) StopGranting(id, key);
}

void Scheduler::Accept(WorkerId id, JobKey key) {
  Worker* worker = FindWorker(id);
  Job* job = FindJob(key);
  if (worker == nullptr || job == nullptr || worker->retired || !worker->jobs.insert(key).second)
    return;
  ++job->workers;
  job->fleet_slots += worker->slots;
  ++job->workers_by_machine[worker->machine];
  hungry_.insert(id);
}

void Scheduler::Decline(WorkerId id, JobKey key) {
  Worker* worker = FindWorker(id);
  if (worker == nullptr || FindJob(key) == nullptr) return;
  for (const Lease& lease : std::set(worker->leases)) {
    if (lease.job != key) continue;
    Release(id, lease, Blame::kNone);
    decisions_.revoked.push_back({id, lease});
  }
  StopGranting(id, key);
}

void Scheduler::StopGranting(WorkerId id, JobKey key) {
  Worker& worker = workers_.at(id);
  if (worker.jobs.erase(key) == 0) return;
  Job& job = jobs_.at(key);
  --job.workers;
  job.fleet_slots -= worker.slots;
  if (--job.workers_by_machine[worker.machine] == 0) job.workers_by_machine.erase(worker.machine);
  job.idle.erase(id);
  // It may have been keeping slots free for this job.
  hungry_.insert(id);
  if (draining_ == id) draining_.reset();
}

bool Scheduler::Reclaim(WorkerId id, const Lease& lease) {
  Job* job = FindJob(lease.job);
  if (FindWorker(id) == nullptr || job == nullptr) return false;
  // It could not be planned if it had to be issued again.
  if (lease.unit >= job->terms.horizon ||
      (job->terms.lookahead && lease.unit >= job->terms.prefix + *job->terms.lookahead))
    return false;
  if (UnitTable::Unit* unit = job->units.Find(lease.unit)) {
    if (unit->state == UnitState::kComplete || unit->attempt != lease.attempt) return false;
    // The earlier connection may not have been found dead yet.
    if (job->leases.contains(lease)) Detach(*job, lease);
  } else if (!job->units.MayAdopt(lease.unit, lease.attempt)) {
    return false;
  }
  job->units.MarkLeased(lease.unit, lease.attempt);
  Attach(id, lease);
  return true;
}

void Scheduler::Release(WorkerId id, const Lease& lease, Blame blame) {
  const Worker* worker = FindWorker(id);
  if (worker == nullptr || !worker->leases.contains(lease)) return;
  Job& job = jobs_.at(lease.job);
  Detach(job, lease);
  if (const auto check = job.checks.find(lease.unit); check != job.checks.end()) {
    check->second.leased = false;
    return;
  }
  if (!LeasesOfUnit(job, lease).empty()) return;
  job.units.MarkOpen(lease.unit);
  UnitTable::Unit& unit = *job.units.Find(lease.unit);
  unit.lost = blame == Blame::kUnit;
  if (!unit.lost) return;
  unit.strikes.push_back(worker->machine);
  if (std::ssize(unit.strikes) >= kStrikesBeforeFailure) decisions_.hopeless.push_back(lease);
}

bool Scheduler::Complete(WorkerId id, const Lease& lease, Duration took) {
  Job* job = FindJob(lease.job);
  const UnitTable::Unit* unit = job == nullptr ? nullptr : job->units.Find(lease.unit);
  if (unit == nullptr || unit->state == UnitState::kComplete) return false;
  const auto held = job->leases.find(lease);
  const bool holder = held != job->leases.end() && held->second.worker == id;
  if (!holder && !job->terms.reproducible) return false;
  Charge(*job, took, holder ? held->second.slots : job->terms.slots);
  for (const Lease& other : LeasesOfUnit(*job, lease)) {
    if (!holder || other != lease)
      decisions_.revoked.push_back({job->leases.at(other).worker, other});
    Detach(*job, other);
  }
  job->units.MarkComplete(lease.unit);
  return true;
}

bool Scheduler::PlayAgain(WorkerId id, const Lease& lease) {
  Job* job = FindJob(lease.job);
  const Worker* worker = FindWorker(id);
  if (job == nullptr || worker == nullptr || job->workers < 2 || job->terms.lookahead ||
      job->checks.size() >= kMaxWaitingChecks) {
    return false;
  }
  job->checks[lease.unit] = {worker->machine, job->units.NextAttempt(lease.unit)};
  return true;
}

bool Scheduler::CompleteCheck(WorkerId id, const Lease& lease) {
  Job* job = FindJob(lease.job);
  const Worker* worker = FindWorker(id);
  if (job == nullptr || worker == nullptr || !job->checks.contains(lease.unit) ||
      !worker->leases.contains(lease)) {
    return false;
  }
  Detach(*job, lease);
  job->checks.erase(lease.unit);
  return true;
}

void Scheduler::Charge(Job& job, Duration took, int slots) {
  took = std::clamp<Duration>(took, std::chrono::microseconds(1), kMaxDuration);
  job.unit_time = job.unit_time ? (*job.unit_time * 7 + took) / 8 : took;
  job.used += Seconds(took) * slots / job.terms.share;
  // A job that had no use for its share cannot save up more than the fleet holds at once.
  const double least_used = job.used - 2 * Seconds(longest_unit_ + horizon_) * slots_;
  longest_unit_ = {};
  for (auto& [key, other] : jobs_) {
    other.used = std::max(other.used, least_used);
    longest_unit_ = std::max(longest_unit_, other.unit_time.value_or(0s));
  }
}

Scheduler::JobLoad Scheduler::LoadOf(JobKey key) const {
  const auto found = jobs_.find(key);
  if (found == jobs_.end()) return {};
  const Job& job = found->second;
  return {job.workers, job.units.open(), job.leases.size(), job.unit_time};
}

size_t Scheduler::LeasesOf(WorkerId id) const {
  const auto found = workers_.find(id);
  return found == workers_.end() ? 0 : found->second.leases.size();
}

std::vector<Lease> Scheduler::LeasesOfUnit(const Job& job, const Lease& lease) {
  std::vector<Lease> leases;
  for (auto held = job.leases.lower_bound({lease.job, lease.unit});
       held != job.leases.end() && held->first.unit == lease.unit; ++held) {
    leases.push_back(held->first);
  }
  return leases;
}

void Scheduler::Attach(WorkerId id, const Lease& lease) {
  Job& job = jobs_.at(lease.job);
  Worker& worker = workers_.at(id);
  const int slots = std::min(job.terms.slots, worker.slots);
  job.leases[lease] = {id, now_, slots};
  job.leased_slots += slots;
  worker.leases.insert(lease);
  worker.load += job.terms.slots;
}

void Scheduler::Detach(Job& job, Lease lease) {
  const Holding holding = job.leases.extract(lease).mapped();
  job.leased_slots -= holding.slots;
  Worker& worker = workers_.at(holding.worker);
  worker.leases.erase(lease);
  worker.load -= job.terms.slots;
  worker.isolated = false;
  hungry_.insert(holding.worker);
}

}  // namespace leitai
