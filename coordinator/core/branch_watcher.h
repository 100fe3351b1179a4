#pragma once

#include <map>
#include <string>
#include <thread>

#include "base/mutex.h"
#include "base/status.h"
#include "base/time.h"
#include "coordinator/core/job_manager.h"
#include "coordinator/store/data_folder.h"

namespace leitai {

// Adds the new commits of each branch that a workflow here follows. It has a thread of its own,
// since git may take minutes.
class BranchWatcher {
 public:
  BranchWatcher(const DataFolder& folder, JobManager& jobs, bool is_daemon)
      : folder_(folder),
        jobs_(jobs),
        is_daemon_(is_daemon),
        thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  // Why the workflow's branch cannot be read at the moment; empty if it can.
  std::string Trouble(JobId id);

 private:
  void Run(const std::stop_token& stop);
  absl::Status Look(JobId id, const v1::JobSpec& spec);

  const DataFolder& folder_;
  JobManager& jobs_;
  const bool is_daemon_;
  std::map<JobId, TimePoint> next_looks_;
  Mutex mutex_;
  std::map<JobId, std::string> troubles_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace leitai
