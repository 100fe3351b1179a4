// Ratings, as a tournament's report and a rating list show them.
#pragma once

#include <span>
#include <string>

#include "job/report/report.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// "+12.5", and "±8.1"; or what stands for each in a rating that is only a bound.
std::string RatingText(const v1::Standing& row);
Wording IntervalText(const v1::Standing& row);

// Why a rating's point has no bar, if it has none.
Wording Caveat(const v1::Standing& row);

Chart RatingsChart(std::span<const v1::Standing> standings);

}  // namespace leitai
