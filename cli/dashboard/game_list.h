// A job's games, a page at a time.
#pragma once

#include "cli/output/print.h"
#include "coordinator/web/route.h"

namespace leitai {

// The request's parameters are the filters and the page.
absl::StatusOr<Json> GameListJson(const Coordinator& coordinator, const v1::Job& job,
                                  const WebRequest& request);

// A whole number among the parameters; `otherwise` if it is absent.
absl::StatusOr<int64_t> IntParameter(const WebRequest& request, const std::string& name,
                                     int64_t min, int64_t max, int64_t otherwise);

}  // namespace leitai
