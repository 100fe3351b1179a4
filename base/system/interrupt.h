// Ctrl-C and SIGTERM.
#pragma once

#include <atomic>

namespace leitai {

// From now on they end the process at once, with status 130.
void ExitOnInterrupt();

// From now on the first only sets Interrupted, for a command that has things to put away. Those
// that follow it within half a second count as the same.
void DeferInterrupt();

const std::atomic<bool>& Interrupted();

}  // namespace leitai
