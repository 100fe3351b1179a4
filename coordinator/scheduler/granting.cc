// The scheduler's policy: what each worker gets next. A decision looks only at the workers that
// something has happened to, so its cost does not grow with the fleet.
#include <algorithm>
#include <ranges>
#include <utility>

#include "coordinator/scheduler/scheduler.h"

namespace leitai {
namespace {

constexpr int64_t kMaxAheadPerSlot = 256;
// Between looks at every idle worker, for what only time brings.
constexpr Duration kSweepInterval = 500ms;
// The lowest leases are the ones that hold up a job.
constexpr int kLeasesWorthRacing = 512;

bool IsSuspect(const UnitTable::Unit& unit) {
  return std::ssize(unit.strikes) >= Scheduler::kStrikesBeforeAlone;
}

}  // namespace

uint64_t Scheduler::Window(const Job& job) {
  return std::min({std::max<uint64_t>(kMinWindow, 16 * job.fleet_slots),
                   job.terms.lookahead.value_or(UINT64_MAX),
                   job.terms.horizon - std::min(job.terms.horizon, job.terms.prefix)});
}

Scheduler::Decisions Scheduler::Decide(TimePoint now) {
  now_ = now;
  if (now - last_sweep_ >= kSweepInterval) {
    last_sweep_ = now;
    for (auto& [key, job] : jobs_) hungry_.merge(job.idle);
  }
  // Free slots everywhere come before anyone's reserve.
  for (const WorkerId id : hungry_) Fill(id, false);
  for (auto& [key, job] : jobs_) {
    std::set<WorkerId> still_idle;
    while (!job.idle.empty() && job.units.LowestOpen(Window(job))) {
      const WorkerId id = job.idle.extract(job.idle.begin()).value();
      Fill(id, false);
      hungry_.insert(id);
      still_idle.insert(job.idle.extract(id));
    }
    job.idle.merge(still_idle);
  }
  for (const WorkerId id : std::exchange(hungry_, {})) Fill(id, true);
  return std::exchange(decisions_, {});
}

void Scheduler::Fill(WorkerId id, bool ahead) {
  Worker& worker = workers_.at(id);
  while (!worker.isolated && (ahead || worker.load < worker.slots)) {
    const std::optional<Lease> work = ChooseWork(id, worker, ahead);
    if (!work && worker.load < worker.slots) {
      for (const JobKey key : worker.jobs) jobs_.at(key).idle.insert(id);
    }
    // If the job whose turn it is needs more slots than are free, they are left to come free, or it
    // would never have its turn.
    if (!work || !HasRoom(worker, jobs_.at(work->job), ahead) || !GrantUnit(id, worker, *work))
      return;
  }
}

// Of the jobs that have work for it, one of the highest priority, and of those the one that will
// have had the least of its share.
std::optional<Lease> Scheduler::ChooseWork(WorkerId id, const Worker& worker, bool ahead) {
  std::optional<Lease> best;
  std::pair<int, double> best_rank;
  for (const JobKey key : worker.jobs) {
    Job& job = jobs_.at(key);
    const double promised = Seconds(job.unit_time.value_or(longest_unit_)) * job.leased_slots;
    const std::pair rank(-job.terms.priority, job.used + promised / job.terms.share);
    if (best && rank >= best_rank) continue;
    if (const std::optional<uint64_t> unit = UnitFor(id, worker, job, ahead)) {
      best = Lease{key, *unit};
      best_rank = rank;
    }
  }
  return best;
}

std::optional<uint64_t> Scheduler::UnitFor(WorkerId id, const Worker& worker, Job& job,
                                           bool ahead) {
  for (const auto& [unit, check] : job.checks) {
    if (!check.leased && check.first_machine != worker.machine) return unit;
  }
  if (const std::optional<uint64_t> unit = job.units.LowestOpen(Window(job)))
    return IsForAnotherWorker(worker, job, *unit) ? std::nullopt : unit;
  return ahead ? std::nullopt : OverdueUnit(id, job);
}

bool Scheduler::IsForAnotherWorker(const Worker& worker, Job& job, uint64_t number) {
  const UnitTable::Unit* unit = job.units.Find(number);
  if (unit == nullptr || !IsSuspect(*unit)) return false;
  // One outage would otherwise pass the unit from dead link to dead link, and so fail the job.
  if (worker.heard_at <= unit->lost_at) return true;
  // So would a machine that keeps dying, by taking the same unit each time that it came back.
  const auto is_struck = [&](uint64_t machine) {
    return std::ranges::count(unit->strikes, machine) > 0;
  };
  return is_struck(worker.machine) &&
         !std::ranges::all_of(job.workers_by_machine | std::views::keys, is_struck);
}

// One that another worker has held for twice as long as a unit takes, and that has no rival yet.
std::optional<uint64_t> Scheduler::OverdueUnit(WorkerId id, Job& job) const {
  if (!job.terms.reproducible || !job.unit_time) return std::nullopt;
  int seen = 0;
  for (auto held = job.leases.begin(); held != job.leases.end() && ++seen <= kLeasesWorthRacing;
       ++held) {
    const auto& [lease, holding] = *held;
    if (std::next(held) != job.leases.end() && std::next(held)->first.unit == lease.unit) {
      ++held;
    } else if (holding.worker != id && now_ - holding.since > 2 * *job.unit_time &&
               !job.checks.contains(lease.unit) && !IsSuspect(*job.units.Find(lease.unit))) {
      return lease.unit;
    }
  }
  return std::nullopt;
}

bool Scheduler::HasRoom(const Worker& worker, const Job& job, bool ahead) const {
  int64_t reserve = 0;
  if (ahead && job.unit_time) {
    // Reserves must leave most of the window free. Near the end, they would leave one worker with a
    // queue and the others idle.
    const uint64_t spare = std::min(Window(job) / 4, job.units.open() * job.terms.slots / 2);
    reserve = std::min({std::max<int64_t>(horizon_ / *job.unit_time, 1), kMaxAheadPerSlot,
                        static_cast<int64_t>(spare) / job.fleet_slots});
  }
  return worker.load == 0 || worker.load + job.terms.slots <= worker.slots * (1 + reserve);
}

bool Scheduler::GrantUnit(WorkerId id, Worker& worker, Lease lease) {
  if (draining_ == id && worker.load > 0) return false;
  if (draining_ == id) draining_.reset();
  Job& job = jobs_.at(lease.job);
  if (const auto check = job.checks.find(lease.unit); check != job.checks.end()) {
    check->second.leased = true;
    lease.attempt = check->second.attempt++;
  } else {
    const UnitTable::Unit* unit = job.units.Find(lease.unit);
    if (unit != nullptr && IsSuspect(*unit)) {
      if (worker.load > 0) {
        if (!draining_) draining_ = id;
        return false;
      }
      worker.isolated = true;
    }
    lease.attempt = job.units.NextAttempt(lease.unit);
    if (unit != nullptr && unit->lost) decisions_.replacements.push_back(lease);
    job.units.MarkLeased(lease.unit, lease.attempt);
  }
  Attach(id, lease);
  decisions_.granted.push_back({id, lease});
  return true;
}

}  // namespace leitai
