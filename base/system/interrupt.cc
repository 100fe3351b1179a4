#include "base/system/interrupt.h"

#include <unistd.h>

#include <csignal>

#include "base/time.h"

namespace leitai {
namespace {

// `timeout` signals the process and then its group, and that is one request.
constexpr Duration kSameRequest = 500ms;

std::atomic<bool> interrupt_is_deferred = false;
std::atomic<bool> interrupted = false;
std::atomic<TimePoint> first_signal = TimePoint::max();
static_assert(std::atomic<TimePoint>::is_always_lock_free);

void OnInterrupt(int /*signal*/) {
  if (!interrupt_is_deferred || Now() - kSameRequest > first_signal.load()) _exit(128 + SIGINT);
  if (!interrupted.exchange(true)) first_signal = Now();
}

}  // namespace

void ExitOnInterrupt() {
  struct sigaction action{};
  action.sa_handler = OnInterrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void DeferInterrupt() { interrupt_is_deferred = true; }

const std::atomic<bool>& Interrupted() { return interrupted; }

}  // namespace leitai
