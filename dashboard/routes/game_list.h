// A job's games, a page at a time.
#pragma once

#include <cstdint>

#include "base/status.h"
#include "coordinator/core/coordinator.h"
#include "dashboard/server/route.h"
#include "job/report/json.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Of any list.
inline constexpr int64_t kMaxPageItems = 500;

// The request's parameters are the filters and the page.
absl::StatusOr<Json> GameListJson(const Coordinator& coordinator, const v1::Job& job,
                                  const WebRequest& request);

}  // namespace leitai
