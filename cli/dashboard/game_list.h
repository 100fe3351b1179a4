// A job's games, a page at a time.
#pragma once

#include "cli/output/print.h"
#include "coordinator/web/route.h"

namespace leitai {

// Of any list.
inline constexpr int64_t kMostOnAPage = 500;

// The request's parameters are the filters and the page.
absl::StatusOr<Json> GameListJson(const Coordinator& coordinator, const v1::Job& job,
                                  const WebRequest& request);

}  // namespace leitai
