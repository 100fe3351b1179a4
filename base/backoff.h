#pragma once

#include <algorithm>
#include <atomic>
#include <thread>

#include "base/random.h"
#include "base/system/sha256.h"
#include "base/time.h"

namespace leitai {

// The pauses between tries of something that fails. They double up to a cap, and each is cut by up
// to half at random, so that a fleet does not come back all at once.
class Backoff {
 public:
  static constexpr Duration kMinWait = 100ms;
  static constexpr Duration kMaxWait = 5s;

  Duration Next() {
    const Duration whole = std::exchange(next_, std::min(2 * next_, kMaxWait));
    return FromSeconds(Seconds(whole) * (1 + jitter_.Fraction()) / 2);
  }

  // Sleeps for the next pause, or until `stop` is set.
  void Wait(const std::atomic<bool>* stop) {
    for (const TimePoint end = Now() + Next(); Now() < end && (stop == nullptr || !*stop);)
      std::this_thread::sleep_for(10ms);
  }

 private:
  Duration next_ = kMinWait;
  Random jitter_{SecretNumber()};
};

}  // namespace leitai
