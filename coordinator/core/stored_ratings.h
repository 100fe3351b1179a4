#pragma once

#include "base/status.h"
#include "coordinator/store/store.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Rates the counted games of the stored jobs. A job that broke or cannot be read is left out.
absl::StatusOr<v1::GetRatingsResponse> RateStoredJobs(Store& store,
                                                      const v1::GetRatingsRequest& request);

}  // namespace leitai
