#pragma once

#include <atomic>
#include <functional>
#include <semaphore>

#include "base/status.h"
#include "base/time.h"
#include "engine/game/analysis.h"
#include "engine/game/settings.h"

namespace leitai {

// Lets built-in engines think for visitors, within bounds that keep them from starving the
// coordinator: one at a time, briefly, and at the lowest priority. Thread-safe.
class AnalysisQueue {
 public:
  static constexpr Duration kMaxThinkTime = 5s;
  static constexpr int kMaxHashMegabytes = 64;

  static bool HasTooLargeHash(const Settings& settings) {
    return settings.Texts().contains("hash") && settings.Get("hash") > kMaxHashMegabytes;
  }

  // Waits for its turn, and fails with ResourceExhausted if too many requests do. `think` must keep
  // to the bounds above.
  absl::StatusOr<Analysis> Run(const std::function<Analysis()>& think);

 private:
  static constexpr int kMaxRequests = 8;

  std::atomic<int> requests_ = 0;
  std::binary_semaphore turn_{1};
};

}  // namespace leitai
