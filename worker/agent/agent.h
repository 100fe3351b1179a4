#pragma once

#include <atomic>

#include "base/status.h"
#include "worker/slots/options.h"

namespace leitai {

// Is a worker until `stop` is set or it is idle for too long, and then drains. Whenever the
// coordinator is away, it plays on with what it holds and connects again. Fails only if the
// coordinator refuses it for good.
absl::Status RunWorker(const WorkerOptions& options, const std::atomic<bool>& stop);

}  // namespace leitai
