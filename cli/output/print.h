// Results go to standard output, and all else to standard error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "job/report/json.h"

namespace leitai {

// Fail if the text could not be written, as on a full disk.
absl::Status Print(std::string_view text);
absl::Status PrintJson(const Json& json);

void PrintNotice(std::string_view line);

}  // namespace leitai
