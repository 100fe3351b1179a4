#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "job/kinds/kind.h"

namespace leitai {

// What a job calls its book if it was given none.
inline constexpr const char* kSuiteName = "the built-in suite";

// "1-6", "8" or "2,4,6-8"; and back, as a flag's stored values.
absl::StatusOr<std::set<int>> ParseDepths(std::string_view text);
std::vector<std::string> DepthsTexts(const v1::Speed& speed);

JobKind SpeedKind();

}  // namespace leitai
