// What operators see of a fleet.
#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/running_jobs.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

// Empty if the job has workers.
std::string WhyWaiting(const Fleet& fleet, const RunningJobs& jobs, const RunningJob& job);

// Those that are connected, and those in quarantine.
std::vector<v1::Worker> ListWorkers(const Fleet& fleet, const RunningJobs& jobs, TimePoint now);

// The figures of the workers, the jobs and the counters.
FleetFigures FiguresOf(const Fleet& fleet, const RunningJobs& jobs);

}  // namespace leitai
