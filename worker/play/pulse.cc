#include "worker/play/pulse.h"

#include <csignal>

#include "base/pause.h"

namespace leitai {
namespace {

constexpr Duration kBeat = 50ms;
constexpr Duration kLongestGap = 250ms;

// Tells of a stop too short to leave a gap.
std::atomic<int64_t> continuations = 0;

}  // namespace

Pulse::Pulse()
    : thread_([this](const std::stop_token& stop) {
        do {
          stalls();
        } while (Pause(stop, kBeat));
      }) {
  std::signal(SIGCONT, [](int) { ++continuations; });
}

int64_t Pulse::stalls() {
  const std::lock_guard lock(mutex_);
  const TimePoint now = Now();
  if (now - std::exchange(last_beat_, now) > kLongestGap) ++gaps_;
  return gaps_ + continuations;
}

}  // namespace leitai
