#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "base/time.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/roster.h"
#include "coordinator/scheduler/scheduler.h"

namespace leitai {

struct FleetOptions {
  // The coordinator belongs to one command, which started all the workers that it will ever have.
  // So a job that they cannot take fails, where otherwise it would wait; and they are all one
  // machine, to which labels, quarantine and second opinions do not apply.
  bool is_private = false;
  // A worker that is silent for this long is taken for lost.
  Duration silence_limit = 20s;
  // How long a job that has failed on every worker that tried it, and that none has played, waits
  // for a worker that is fit.
  Duration unfit_wait = 30s;
  // The share of reproducible units that a second worker plays again, and what chooses them.
  double verified_share = 0.01;
  uint64_t secret_seed = 0;
  // A shell command to run for each job that ends.
  std::string on_finish;
  // Told the name of each worker that falls silent.
  std::function<void(const std::string&)> on_silent_worker;
  // Whether the file with this hash is stored.
  std::function<bool(const std::string&)> has_file = [](const std::string&) { return false; };
};

// What the parts of a dispatcher share. Not thread-safe.
struct Fleet {
  const FleetOptions options;
  Scheduler scheduler;
  Roster roster;
  // The causes for which workers get no work, by their names.
  std::map<std::string, std::string> quarantined;
  // The workers that take turns for their cores with other processes.
  std::set<WorkerId> sharing_cores;
  FleetCounters counters;
  // The latest time that the dispatcher was told.
  TimePoint now;
};

}  // namespace leitai
