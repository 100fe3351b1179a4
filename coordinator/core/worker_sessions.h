#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/time.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/result_checker.h"
#include "coordinator/core/roster.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/core/worker_fitness.h"
#include "coordinator/scheduler/scheduler.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

// The coordinator's side of each worker's stream, from its greeting to its end. Not thread-safe.
class WorkerSessions {
 public:
  WorkerSessions(Fleet& fleet, RunningJobs& jobs, ResultChecker& checker, WorkerFitness& fitness)
      : fleet_(fleet), jobs_(jobs), checker_(checker), fitness_(fitness) {}

  void Connect(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now);
  // `bytes` should be a v1::WorkRequest.
  void Receive(WorkerId id, const std::string& bytes, TimePoint now);
  void Disconnect(WorkerId id);
  // Ends the worker's stream, and tells it why.
  void Dismiss(WorkerId id, const absl::Status& cause);

  // Dismisses those that are silent or whose tokens are revoked. Call it about every `period`.
  void CheckAll(TimePoint now, Duration period);

 private:
  absl::Status Greet(WorkerId id, const v1::Hello& hello);
  // A local run's own workers take turns for the cores too, while any of them is timing engines.
  bool IsOwnDoing() const;

  Fleet& fleet_;
  RunningJobs& jobs_;
  ResultChecker& checker_;
  WorkerFitness& fitness_;
  // Each request is parsed into this, which spares it a hundred allocations.
  std::vector<char> arena_block_ = std::vector<char>(64 * kKibibyte);
};

}  // namespace leitai
