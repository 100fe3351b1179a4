#include "dashboard/routes/analysis_queue.h"

#include <sys/resource.h>
#include <unistd.h>

#include <functional>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"
#include "engine/game/analysis.h"

namespace leitai {

absl::StatusOr<Analysis> AnalysisQueue::Run(const std::function<Analysis()>& think) {
  const absl::Cleanup leave = [this] { --requests_; };
  if (++requests_ > kMaxRequests || !turn_.try_acquire_for(2 * kMaxThinkTime))
    return absl::ResourceExhaustedError("the engines are thinking for others; try again");
  const absl::Cleanup pass_turn = [this] { turn_.release(); };
  Analysis analysis;
  // A thread's priority cannot be raised again, so it is a new one.
  std::thread([&] {
    setpriority(PRIO_PROCESS, gettid(), PRIO_MAX);
    analysis = think();
  }).join();
  return analysis;
}

}  // namespace leitai
