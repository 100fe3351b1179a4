#pragma once

#include "worker/copies/program_cache.h"
#include "worker/slots/options.h"

namespace leitai {

// Fetches files from the worker's coordinator. `options` must outlive the result.
FileFetcher CoordinatorFiles(const WorkerOptions& options);

}  // namespace leitai
