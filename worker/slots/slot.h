// The threads that work. Each runs until the queue is closed.
#pragma once

#include "worker/copies/program_cache.h"
#include "worker/play/stall_detector.h"
#include "worker/slots/options.h"
#include "worker/slots/work_queue.h"

namespace leitai {

// What a worker's threads share.
struct WorkerContext {
  const WorkerOptions& options;
  WorkQueue& queue;
  StallDetector& stall_detector;
  ProgramCache& programs;
  // Sends a file that a task of the job with this key has made.
  std::function<absl::Status(uint64_t job, const std::string& sha256, const std::filesystem::path&,
                             const std::atomic<bool>& stop)>
      upload;
};

// Looks at each offer, and answers it.
void RunPreparer(const WorkerContext& worker);

// Plays one lease after another.
void RunSlot(int slot, const WorkerContext& worker);

}  // namespace leitai
