#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "base/mutex.h"
#include "base/status.h"
#include "coordinator/store/store.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// The reports of workflows' ended jobs. A workflow is decided afresh from all of them several times
// a second, and may have thousands. Thread-safe.
class EndedJobCache {
 public:
  absl::StatusOr<std::shared_ptr<const v1::Job>> Get(Store& store, const StoredStep& step);

 private:
  struct Entry {
    uint64_t stamp = 0;
    std::shared_ptr<const v1::Job> job;
  };

  Mutex mutex_;
  std::map<JobId, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leitai
