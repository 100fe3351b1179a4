#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <utility>

namespace leitai {
namespace {

// A worker holds about this much work beyond what it plays, so that no slot waits for the network.
constexpr Duration kHorizon = 250ms;
constexpr int64_t kMostAheadPerSlot = 256;

}  // namespace

Scheduler::Job* Scheduler::FindJob(JobKey key) {
  const auto found = jobs_.find(key);
  return found == jobs_.end() ? nullptr : &found->second;
}

Scheduler::Worker* Scheduler::FindWorker(WorkerId id) {
  const auto found = workers_.find(id);
  return found == workers_.end() ? nullptr : &found->second;
}

void Scheduler::AddJob(JobKey key, const JobTerms& terms) {
  Job& job = jobs_[key] = {.terms = terms, .fresh = terms.prefix};
  for (const uint64_t unit : terms.complete) job.units[unit].state = Unit::State::kComplete;
}

void Scheduler::RemoveJob(JobKey key) {
  for (const auto& [id, worker] : workers_) Decline(id, key);
  jobs_.erase(key);
  std::erase_if(decisions_.revoked, [&](const Grant& grant) { return grant.lease.job == key; });
}

void Scheduler::Advance(JobKey key, uint64_t prefix) {
  Job* job = FindJob(key);
  if (job == nullptr) return;
  job->terms.prefix = prefix;
  job->fresh = std::max(job->fresh, prefix);
  job->units.erase(job->units.begin(), job->units.lower_bound(prefix));
}

void Scheduler::AddWorker(WorkerId id, int slots) { workers_[id].slots = slots; }

void Scheduler::RemoveWorker(WorkerId id) {
  Worker* worker = FindWorker(id);
  if (worker == nullptr) return;
  for (const Lease& lease : std::set(worker->leases)) Release(id, lease, Blame::kUnit);
  for (const JobKey key : std::set(worker->jobs)) Decline(id, key);
  workers_.erase(id);
  hungry_.erase(id);
}

void Scheduler::Accept(WorkerId id, JobKey key) {
  Worker* worker = FindWorker(id);
  Job* job = FindJob(key);
  if (worker == nullptr || job == nullptr || !worker->jobs.insert(key).second) return;
  ++job->workers;
  job->fleet_slots += worker->slots;
  hungry_.insert(id);
}

void Scheduler::Decline(WorkerId id, JobKey key) {
  Worker* worker = FindWorker(id);
  Job* job = FindJob(key);
  if (worker == nullptr || job == nullptr) return;
  for (const Lease& lease : std::set(worker->leases)) {
    if (lease.job != key) continue;
    Release(id, lease, Blame::kNone);
    decisions_.revoked.push_back({id, lease});
  }
  if (worker->jobs.erase(key) == 0) return;
  --job->workers;
  job->fleet_slots -= worker->slots;
  if (draining_ == id) draining_.reset();
}

bool Scheduler::Reclaim(WorkerId id, const Lease& lease) {
  Job* job = FindJob(lease.job);
  if (FindWorker(id) == nullptr || job == nullptr || lease.unit < job->terms.prefix ||
      lease.unit >= job->terms.units) {
    return false;
  }
  if (const auto known = job->units.find(lease.unit); known != job->units.end()) {
    Unit& unit = known->second;
    if (unit.state == Unit::State::kComplete || unit.attempt != lease.attempt) return false;
    if (unit.state == Unit::State::kLeased) {
      // The earlier connection has not been found dead yet.
      Detach(*job, lease);
    } else {
      // The worker lives, so the unit did not kill it.
      unit.strikes = std::max(unit.strikes - 1, 0);
    }
  } else if (lease.attempt >> 32 >= job->terms.epoch) {
    return false;
  }
  Attach(id, lease);
  return true;
}

void Scheduler::Release(WorkerId id, const Lease& lease, Blame blame) {
  const Worker* worker = FindWorker(id);
  if (worker == nullptr || !worker->leases.contains(lease)) return;
  Job& job = jobs_.at(lease.job);
  Unit& unit = job.units.at(lease.unit);
  if (blame == Blame::kUnit && ++unit.strikes >= kStrikesBeforeFailure) {
    decisions_.hopeless.push_back(lease);
  }
  Detach(job, lease);
  unit.state = Unit::State::kOpen;
  job.reopened.insert(lease.unit);
}

bool Scheduler::Complete(WorkerId id, const Lease& lease, Duration took) {
  Job* job = FindJob(lease.job);
  if (job == nullptr) return false;
  const auto known = job->units.find(lease.unit);
  if (known == job->units.end() || known->second.state == Unit::State::kComplete) return false;
  Unit& unit = known->second;
  const bool leased = unit.state == Unit::State::kLeased;
  const bool holder = leased && unit.worker == id && unit.attempt == lease.attempt;
  if (!holder && !job->terms.reproducible) return false;
  const Lease current = {lease.job, lease.unit, unit.attempt};
  if (leased && !holder) decisions_.revoked.push_back({unit.worker, current});
  if (leased) Detach(*job, current);
  job->reopened.erase(lease.unit);
  unit.state = Unit::State::kComplete;
  took = std::clamp<Duration>(took, std::chrono::microseconds(1), kLongestDuration);
  job->unit_time = job->unit_time ? (*job->unit_time * 7 + took) / 8 : took;
  return true;
}

Scheduler::Decisions Scheduler::Decide() {
  const auto any_open = [&] {
    return std::ranges::any_of(jobs_,
                               [](auto& job) { return LowestOpenUnit(job.second).has_value(); });
  };
  // Idle slots everywhere come before anyone's reserve.
  for (const bool ahead : {false, true}) {
    for (auto id = hungry_.begin(); id != hungry_.end() && any_open();) {
      Worker& worker = workers_.at(*id);
      while (GrantOne(*id, worker, ahead)) {
      }
      // A worker with idle slots stays, since a unit may open without any word from it.
      id = ahead && worker.load >= worker.slots ? hungry_.erase(id) : std::next(id);
    }
  }
  return std::exchange(decisions_, {});
}

int Scheduler::AcceptingWorkers(JobKey key) const {
  const auto job = jobs_.find(key);
  return job == jobs_.end() ? 0 : job->second.workers;
}

std::optional<uint64_t> Scheduler::LowestOpenUnit(Job& job) {
  while (job.units.contains(job.fresh)) ++job.fresh;
  const uint64_t window = std::max<uint64_t>(kLeastWindow, 16 * job.fleet_slots);
  if (!job.reopened.empty() && *job.reopened.begin() < job.fresh) return *job.reopened.begin();
  if (job.fresh < std::min(job.terms.units, job.terms.prefix + window)) return job.fresh;
  return std::nullopt;
}

bool Scheduler::HasRoom(const Worker& worker, const Job& job, bool ahead) {
  int64_t reserve = 0;
  if (ahead && job.unit_time) {
    // Near the end, a reserve would leave one worker with a queue and the others idle.
    const uint64_t left = job.terms.units - job.fresh + job.reopened.size();
    reserve = std::min({std::max<int64_t>(kHorizon / *job.unit_time, 1), kMostAheadPerSlot,
                        static_cast<int64_t>(left * job.terms.slots / (2 * job.fleet_slots))});
  }
  return worker.load == 0 || worker.load + job.terms.slots <= worker.slots * (1 + reserve);
}

bool Scheduler::GrantOne(WorkerId id, Worker& worker, bool ahead) {
  if (worker.isolated) return false;
  // Of the jobs that have work for it, the one with the smallest share of the fleet. If that needs
  // more slots than are free, they are left to come free, or it would never have its turn.
  std::optional<Lease> best;
  uint64_t least_share = UINT64_MAX;
  for (const JobKey key : worker.jobs) {
    Job& job = jobs_.at(key);
    const std::optional<uint64_t> unit = LowestOpenUnit(job);
    if (unit && job.leased * job.terms.slots < least_share) {
      best = Lease{key, *unit};
      least_share = job.leased * job.terms.slots;
    }
  }
  if (!best || !HasRoom(worker, jobs_.at(best->job), ahead) || (draining_ == id && worker.load > 0))
    return false;
  if (draining_ == id) draining_.reset();
  Job& job = jobs_.at(best->job);
  const auto strikes = [&](uint64_t unit) {
    return job.units.contains(unit) ? job.units.at(unit).strikes : 0;
  };
  if (strikes(best->unit) >= kStrikesBeforeAlone) {
    if (worker.load > 0) {
      if (!draining_) draining_ = id;
      return false;
    }
    worker.isolated = true;
  }
  best->attempt = std::max(job.units[best->unit].attempt, uint64_t{job.terms.epoch} << 32) + 1;
  Attach(id, *best);
  decisions_.granted.push_back({id, *best});
  return true;
}

void Scheduler::Attach(WorkerId id, const Lease& lease) {
  Job& job = jobs_.at(lease.job);
  Unit& unit = job.units[lease.unit];
  unit = {Unit::State::kLeased, unit.strikes, lease.attempt, id};
  job.reopened.erase(lease.unit);
  ++job.leased;
  Worker& worker = workers_.at(id);
  worker.leases.insert(lease);
  worker.load += job.terms.slots;
}

void Scheduler::Detach(Job& job, const Lease& lease) {
  const WorkerId id = job.units.at(lease.unit).worker;
  Worker& worker = workers_.at(id);
  worker.leases.erase(lease);
  worker.load -= job.terms.slots;
  worker.isolated = false;
  --job.leased;
  hungry_.insert(id);
}

}  // namespace leitai
