#pragma once

#include <set>
#include <string>

#include "base/status.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/store/store.h"

namespace leitai {

// Keeps workers from all work, by their names. Not thread-safe.
class Quarantine {
 public:
  Quarantine(Store& store, Fleet& fleet, RunningJobs& jobs)
      : store_(store), fleet_(fleet), jobs_(jobs) {}

  absl::Status Load();

  // What an operator does. Each is on disk when it returns.
  absl::Status Impose(const std::string& worker);
  absl::Status Release(const std::string& worker);

  // For a worker that has misbehaved. It takes effect at once, and the next Write saves it.
  void Isolate(const std::string& worker, const std::string& cause);
  bool has_unsaved() const { return !unsaved_.empty(); }
  // In the caller's transaction. The caller marks it as saved once that has committed.
  absl::Status Write();
  void MarkSaved() { unsaved_.clear(); }

 private:
  Store& store_;
  Fleet& fleet_;
  RunningJobs& jobs_;
  std::set<std::string> unsaved_;
};

}  // namespace leitai
