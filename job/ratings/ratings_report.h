// Rating lists, for people and for programs.
#pragma once

#include "job/report/json.h"
#include "job/report/report.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

Report RatingsReport(const v1::GetRatingsResponse& ratings);
Json RatingsJson(const v1::GetRatingsResponse& ratings);

}  // namespace leitai
