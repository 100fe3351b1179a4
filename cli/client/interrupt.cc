#include "cli/client/interrupt.h"

#include <unistd.h>

#include <csignal>

#include "cli/args/command.h"

namespace leitai {
namespace {

std::atomic<bool> interrupt_is_deferred = false;
std::atomic<bool> interrupted = false;

void OnInterrupt(int /*signal*/) {
  if (!interrupt_is_deferred || interrupted.exchange(true)) _exit(kExitInterrupted);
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
