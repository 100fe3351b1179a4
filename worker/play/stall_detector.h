#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "base/mutex.h"
#include "base/time.h"

namespace leitai {

// Notices when this process has been suspended, frozen or starved. A deadline that was missed then
// is no fault of an engine's. Thread-safe.
class StallDetector {
 public:
  StallDetector();

  // Grows with each such stall, as soon as the process runs again.
  int64_t stalls();

 private:
  Mutex mutex_;
  TimePoint last_beat_ ABSL_GUARDED_BY(mutex_) = Now();
  int64_t gaps_ ABSL_GUARDED_BY(mutex_) = 0;
  std::jthread thread_;
};

}  // namespace leitai
