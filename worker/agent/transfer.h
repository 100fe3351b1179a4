// Files on their way between a worker and its coordinator.
#pragma once

#include "worker/copies/program_cache.h"
#include "worker/slots/options.h"

namespace leitai {

// Fetches files from the worker's coordinator. `options` must outlive the result.
FileFetcher CoordinatorFiles(const WorkerOptions& options);

// Sends a file that a task of the job with this key has made. It waits for a coordinator that is
// away until `stop` is set, since the file may have taken hours to make.
absl::Status UploadOutput(const WorkerOptions& options, uint64_t job, const std::string& sha256,
                          const std::filesystem::path& path, const std::atomic<bool>& stop);

}  // namespace leitai
