// The dispatcher as an operator meets it: quarantine, the list of workers, and figures.
#include <algorithm>

#include "base/encoding.h"
#include "base/log.h"
#include "base/text.h"
#include "coordinator/core/dispatcher.h"

namespace leitai {
namespace {

v1::WorkerState StateOf(const Roster::Member& member, bool quarantined, size_t leases) {
  if (quarantined) return v1::WORKER_STATE_QUARANTINED;
  if (member.leaving) return v1::WORKER_STATE_DRAINING;
  return leases > 0 ? v1::WORKER_STATE_PLAYING : v1::WORKER_STATE_IDLE;
}

}  // namespace

absl::Status Dispatcher::LoadQuarantine() {
  ASSIGN_OR_RETURN(quarantine_, store_.Quarantined());
  return absl::OkStatus();
}

void Dispatcher::Isolate(const std::string& worker, const std::string& cause) {
  if (!quarantine_.emplace(worker, cause).second) return;
  unsaved_quarantine_.insert(worker);
  LogWarning({"worker_quarantined", {}, worker}, "worker {} is put in quarantine: {}", worker,
             cause);
  for (const auto& [id, member] : roster_.members()) {
    if (member.facts.name() != worker) continue;
    roster_.MessageTo(id).set_notice("this worker is in quarantine: " + cause);
    for (auto& [key, job] : jobs_) {
      scheduler_.Decline(id, key);
      Offer(id, job);
    }
  }
}

absl::Status Dispatcher::Quarantine(const std::string& worker) {
  if (worker.empty() || Printable(worker, 200) != worker)
    return BadInput("{} is not a worker's name", Quoted(worker));
  const std::string cause = "an operator put it there";
  RETURN_IF_ERROR(store_.Quarantine(worker, cause));
  Isolate(worker, cause);
  return absl::OkStatus();
}

absl::Status Dispatcher::Release(const std::string& worker) {
  if (!quarantine_.contains(worker))
    return BadInput("no worker {} is in quarantine", Quoted(worker));
  RETURN_IF_ERROR(store_.Release(worker));
  quarantine_.erase(worker);
  unsaved_quarantine_.erase(worker);
  LogInfo({"worker_released", {}, worker}, "worker {} is released", worker);
  for (const auto& [id, member] : roster_.members()) {
    if (member.facts.name() != worker) continue;
    roster_.MessageTo(id).set_notice("this worker is released from quarantine");
    for (auto& [key, job] : jobs_) Offer(id, job);
  }
  return absl::OkStatus();
}

std::vector<v1::Worker> Dispatcher::Workers(TimePoint now) const {
  std::multimap<std::string, std::string> flags(quarantine_.begin(), quarantine_.end());
  for (const auto& [key, job] : jobs_) {
    for (const v1::FlaggedWorker& flagged : job.ledger.FlaggedWorkers()) {
      flags.emplace(flagged.name(),
                    fmt::format("in job {}, {}", job.ledger.stored().id, flagged.cause()));
    }
  }
  std::vector<v1::Worker> workers;
  std::map<std::string, std::string> absent = quarantine_;
  for (const WorkerId id : roster_.Greeted()) {
    const Roster::Member& member = roster_.members().at(id);
    v1::Worker& worker = workers.emplace_back(member.facts);
    absent.erase(worker.name());
    worker.set_leases(scheduler_.LeasesOf(id));
    worker.set_state(StateOf(member, quarantine_.contains(worker.name()), worker.leases()));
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

FleetFigures Dispatcher::Figures() const {
  FleetFigures figures{.counters = counters_,
                       .recent_games = recent_games_,
                       .store_is_failing = !store_failure_.ok()};
  for (const auto& [id, member] : roster_.members()) {
    if (member.facts.name().empty()) continue;
    ++figures.workers[StateOf(member, quarantine_.contains(member.facts.name()),
                              scheduler_.LeasesOf(id))];
    figures.slots += member.facts.slots();
  }
  for (const auto& [key, job] : jobs_) {
    if (!job.is_running()) continue;
    const Scheduler::JobLoad load = scheduler_.LoadOf(key);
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
