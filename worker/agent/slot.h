// The threads that work. Each runs until the queue is closed.
#pragma once

#include "worker/agent/options.h"
#include "worker/agent/work_queue.h"
#include "worker/play/pulse.h"

namespace leitai {

// What a worker's threads share.
struct Workplace {
  const WorkerOptions& options;
  WorkQueue& queue;
  Pulse& pulse;
  ProgramCache& programs;
};

// Looks at each offer, and answers it.
void RunPreparer(const Workplace& workplace);

// Plays one lease after another.
void RunSlot(int slot, const Workplace& workplace);

}  // namespace leitai
