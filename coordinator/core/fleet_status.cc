#include "coordinator/core/fleet_status.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/time.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/roster.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/scheduler/scheduler.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

std::string WhyNoWorker(const Fleet& fleet, const RunningJob& job) {
  const std::optional<TimePoint> preparing_since = job.workers.PreparingSince();
  if (!fleet.options.is_private) {
    if (const std::string held = job.workers.HeldMachine(); !held.empty()) {
      return fmt::format("worker {} has had only forfeits, and waits for another to compare with",
                         held);
    }
    if (!job.failure.empty() && !job.was_played) {
      return fmt::format("no worker can take it, and it fails unless a fit one joins within {}; {}",
                         DurationText(fleet.options.unfit_wait), job.failure);
    }
    if (fleet.roster.members().empty()) return "no worker is connected";
    if (!job.refusal.empty() && !preparing_since) return "no worker can take it; " + job.refusal;
  }
  constexpr Duration kWorthSaying = 3s;
  const bool is_slow = preparing_since && fleet.now - *preparing_since > kWorthSaying;
  return is_slow ? "its engines are being fetched, built or examined" : "";
}

v1::WorkerState StateOf(const Roster::Member& member, bool quarantined, size_t leases) {
  if (quarantined) return v1::WORKER_STATE_QUARANTINED;
  if (member.leaving) return v1::WORKER_STATE_DRAINING;
  return leases > 0 ? v1::WORKER_STATE_PLAYING : v1::WORKER_STATE_IDLE;
}

}  // namespace

std::string WhyWaiting(const Fleet& fleet, const RunningJobs& jobs, const RunningJob& job) {
  const Scheduler::JobLoad load = fleet.scheduler.LoadOf(job.ledger.stored().key);
  const auto sharing =
      std::ranges::count_if(fleet.sharing_cores, [&](WorkerId id) { return job.workers.Has(id); });
  if (sharing > 0 && (fleet.options.is_private || sharing >= load.workers))
    return "games take turns for the cores with this user's other Leitai commands and workers";
  if (load.workers == 0) return WhyNoWorker(fleet, job);
  const auto outranks = [&](const auto& other) {
    return other.second.ledger.stored().spec.placement().priority() >
           job.ledger.stored().spec.placement().priority();
  };
  const bool is_outranked =
      load.leased == 0 && load.open > 0 && std::ranges::any_of(jobs, outranks);
  return is_outranked ? "jobs of higher priority have the workers" : "";
}

std::vector<v1::Worker> ListWorkers(const Fleet& fleet, const RunningJobs& jobs, TimePoint now) {
  std::multimap<std::string, std::string> flags(fleet.quarantined.begin(), fleet.quarantined.end());
  for (const auto& [key, job] : jobs) {
    for (const v1::FlaggedWorker& flagged : job.ledger.FlaggedWorkers()) {
      flags.emplace(flagged.name(),
                    fmt::format("in job {}, {}", job.ledger.stored().id, flagged.cause()));
    }
  }
  std::vector<v1::Worker> workers;
  std::map<std::string, std::string> absent = fleet.quarantined;
  for (const WorkerId id : fleet.roster.Greeted()) {
    const Roster::Member& member = fleet.roster.members().at(id);
    v1::Worker& worker = workers.emplace_back(member.facts);
    absent.erase(worker.name());
    worker.set_leases(fleet.scheduler.LeasesOf(id));
    worker.set_state(StateOf(member, fleet.quarantined.contains(worker.name()), worker.leases()));
    worker.set_games_per_second(worker.games() / std::max(Seconds(now - member.connected), 1e-3));
  }
  for (const auto& [name, cause] : absent) {
    workers.emplace_back().set_name(name);
    workers.back().set_state(v1::WORKER_STATE_QUARANTINED);
  }
  for (v1::Worker& worker : workers) {
    const auto [first, end] = flags.equal_range(worker.name());
    for (auto flag = first; flag != end; ++flag) worker.add_flags(flag->second);
  }
  return workers;
}

FleetFigures FiguresOf(const Fleet& fleet, const RunningJobs& jobs) {
  FleetFigures figures{.counters = fleet.counters};
  for (const auto& [id, member] : fleet.roster.members()) {
    if (member.facts.name().empty()) continue;
    ++figures.workers[StateOf(member, fleet.quarantined.contains(member.facts.name()),
                              fleet.scheduler.LeasesOf(id))];
    figures.slots += member.facts.slots();
  }
  for (const auto& [key, job] : jobs) {
    if (!job.is_running()) continue;
    const Scheduler::JobLoad load = fleet.scheduler.LoadOf(key);
    const int threads = job.ledger.setup().threads();
    figures.jobs.push_back(
        {.id = job.ledger.stored().id,
         .counted_units = job.ledger.counted(),
         .queued_units = load.open,
         .leased_units = load.leased,
         .wanted_slots = (load.open + load.leased) * threads,
         .queued_seconds = Seconds(load.unit_time.value_or(0s)) * load.open * threads});
  }
  return figures;
}

}  // namespace leitai
