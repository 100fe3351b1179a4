#pragma once

#include <optional>
#include <string>

#include "base/random.h"
#include "base/status.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/quarantine.h"
#include "coordinator/core/result_writer.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/scheduler/scheduler.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

inline Lease LeaseOf(const v1::LeaseId& id) { return {id.job(), id.unit(), id.attempt()}; }

// Decides what becomes of each lease that a worker gives back, with a result or without. Not
// thread-safe.
class ResultChecker {
 public:
  ResultChecker(Fleet& fleet, RunningJobs& jobs, Quarantine& quarantine, ResultWriter& writer)
      : fleet_(fleet),
        jobs_(jobs),
        quarantine_(quarantine),
        writer_(writer),
        random_(fleet.options.secret_seed) {}

  // Replays the result, and hands the bytes that it was parsed from to the writer. An error means
  // that the worker must go.
  absl::Status TakeDelivery(WorkerId id, const v1::Delivery& delivery, std::string result_bytes);
  void TakeRelease(WorkerId id, const v1::Release& release);

 private:
  absl::Status Refuse(WorkerId id, RunningJob& job, const Lease& lease, const absl::Status& cause);
  // What a sound result is stored as, if it is stored.
  std::optional<v1::AttemptStatus> Weigh(WorkerId id, RunningJob& job,
                                         const v1::Delivery& delivery);

  Fleet& fleet_;
  RunningJobs& jobs_;
  Quarantine& quarantine_;
  ResultWriter& writer_;
  // Chooses the units that a second worker plays again.
  Random random_;
};

}  // namespace leitai
