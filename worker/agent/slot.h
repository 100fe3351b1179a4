// The threads that work. Each runs until the queue is closed.
#pragma once

#include "worker/agent/options.h"
#include "worker/agent/work_queue.h"
#include "worker/play/pulse.h"

namespace leitai {

// Looks at each offer, and answers it.
void RunPreparer(WorkQueue& queue, const WorkerOptions& options, Pulse& pulse);

// Plays one lease after another.
void RunSlot(int slot, WorkQueue& queue, const WorkerOptions& options, Pulse& pulse);

}  // namespace leitai
