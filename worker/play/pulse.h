#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>

#include "base/time.h"

namespace leitai {

// Notices when this process has been suspended, frozen or starved. A deadline that was missed then
// is no fault of an engine's. Thread-safe.
class Pulse {
 public:
  Pulse();

  // Grows with each such stall, as soon as the process runs again.
  int64_t stalls();

 private:
  std::mutex mutex_;
  TimePoint last_beat_ = Now();
  int64_t gaps_ = 0;
  std::jthread thread_;
};

}  // namespace leitai
