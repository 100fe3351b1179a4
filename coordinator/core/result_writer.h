#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "base/status.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/quarantine.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/store.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

// Writes results to the disk in groups, and acknowledges them once they are there. Not thread-safe.
class ResultWriter {
 public:
  struct Pending {
    WorkerId worker;
    v1::LeaseId lease;
    // Absent if the result is not wanted, and is only to be acknowledged.
    std::optional<Attempt> attempt;
  };

  ResultWriter(Store& store, Fleet& fleet, RunningJobs& jobs, Quarantine& quarantine)
      : store_(store), fleet_(fleet), jobs_(jobs), quarantine_(quarantine) {}

  void Add(Pending pending) { pending_.push_back(std::move(pending)); }
  bool has_pending() const { return !pending_.empty(); }

  // One transaction, which also holds what cannot be counted again from the results: the jobs'
  // incidents and remarks, and new quarantines. If it fails, all of that stays pending.
  absl::Status Commit();

 private:
  Store& store_;
  Fleet& fleet_;
  RunningJobs& jobs_;
  Quarantine& quarantine_;
  std::vector<Pending> pending_;
};

}  // namespace leitai
