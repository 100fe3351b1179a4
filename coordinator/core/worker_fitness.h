#pragma once

#include <map>
#include <string>

#include "base/status.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/store.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

// Sees that one machine neither fails a job nor decides it. Not thread-safe.
class WorkerFitness {
 public:
  WorkerFitness(Store& store, Fleet& fleet, RunningJobs& jobs)
      : store_(store), fleet_(fleet), jobs_(jobs) {}

  // A worker's reply to an offer.
  void TakeAnswer(WorkerId id, const v1::Answer& answer);

  // Offers the job again to those that failed at it, or fails it if none can play it.
  void ReviewFailures(RunningJob& job);
  // Holds back the machines that have only forfeits, or lets them go on.
  void ReviewForfeits(RunningJob& job);

  // The causes for which machines are to be excluded, by name.
  std::map<std::string, std::string> FindUnfit(const RunningJob& job, bool job_ends) const;
  // Discards the machines' units, and starts the job again without them. A machine without a cause
  // is the operator's choice.
  absl::Status Exclude(RunningJob& job, const std::map<std::string, std::string>& causes);

 private:
  void TakeFailure(WorkerId id, RunningJob& job, const v1::Answer& answer);

  Store& store_;
  Fleet& fleet_;
  RunningJobs& jobs_;
};

}  // namespace leitai
