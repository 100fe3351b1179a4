#include "worker/play/stall_detector.h"

#include <csignal>
#include <utility>

#include "base/mutex.h"
#include "base/pause.h"

namespace leitai {
namespace {

constexpr Duration kBeat = 50ms;
constexpr Duration kMaxGap = 250ms;

// Tells of a stop too short to leave a gap.
std::atomic<int64_t> continuations = 0;

}  // namespace

StallDetector::StallDetector()
    : thread_([this](const std::stop_token& stop) {
        do {
          stalls();
        } while (Pause(stop, kBeat));
      }) {
  std::signal(SIGCONT, [](int) { ++continuations; });
}

int64_t StallDetector::stalls() {
  const MutexLock lock(mutex_);
  const TimePoint now = Now();
  if (now - std::exchange(last_beat_, now) > kMaxGap) ++gaps_;
  return gaps_ + continuations;
}

}  // namespace leitai
