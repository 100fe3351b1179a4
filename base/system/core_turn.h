// One user's Leitai processes on a machine share its cores through a table in a file. Work that is
// timed gets cores that nothing else has, and waits in line for them. Other work waits only for
// timed work. A process that dies or is suspended drops out of the table within two seconds.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace leitai {

// What a command says when it must wait.
inline constexpr std::string_view kWaitingForCores =
    "waiting: taking turns for the cores with this user's other Leitai commands and workers";

struct CoreRequest {
  int threads = 1;
  bool timed = false;
  // Nothing else may run beside it.
  bool alone = false;
  // The threads that the user has asked to run at once, if that is more than there are cores.
  int machine_threads = 0;
  // If set, it is given one core to keep to: this one of those allowed, unless another is freer.
  std::optional<int> preferred_core;

  bool operator==(const CoreRequest&) const = default;
};

// One thread's claim on cores, which ends with the object. Not thread-safe.
class CoreTurn {
 public:
  CoreTurn() = default;
  CoreTurn(const CoreTurn&) = delete;
  CoreTurn& operator=(const CoreTurn&) = delete;
  ~CoreTurn() { End(); }

  // Call this before each piece of work. It keeps the turn that it has, unless that has lasted long
  // enough and others are in line. `on_wait` is called before any wait, and learns whether it is
  // for another process. Returns false if `stop` was set meanwhile.
  bool Take(const CoreRequest& request, const std::atomic<bool>* stop,
            const std::function<void(bool for_others)>& on_wait);

  void End();

  // The core to keep to, as PinThread takes it.
  std::optional<int> core() const { return core_; }

 private:
  // 0 while it has no claim.
  uint64_t claim_ = 0;
  CoreRequest request_;
  TimePoint fair_end_;
  std::optional<int> core_;
};

}  // namespace leitai
