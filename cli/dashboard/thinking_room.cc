#include "cli/dashboard/thinking_room.h"

#include <sys/resource.h>
#include <unistd.h>

#include <thread>

#include <absl/cleanup/cleanup.h>

namespace leitai {

absl::StatusOr<Analysis> ThinkingRoom::Think(const EngineType& type, const Settings& settings,
                                             const Position& position, const Limits& limits,
                                             uint64_t seed) {
  if (settings.Texts().contains("hash") && settings.Get("hash") > kMostHashMegabytes)
    return BadInput("hash: the dashboard allows up to {}", kMostHashMegabytes);
  const absl::Cleanup leave = [this] { --inside_; };
  std::unique_lock turn(turn_, std::defer_lock);
  if (++inside_ > kMostInside || !turn.try_lock_for(2 * kLongestThought))
    return absl::ResourceExhaustedError("the engines are thinking for others; try again");
  Analysis analysis;
  // A thread's priority cannot be raised again, so it is a new one.
  std::thread([&] {
    setpriority(PRIO_PROCESS, gettid(), PRIO_MAX);
    analysis = Analyze(type, settings, position, limits, seed);
  }).join();
  return analysis;
}

}  // namespace leitai
