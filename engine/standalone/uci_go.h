// The arguments of UCI's and UCCI's `go`.
#pragma once

#include <string_view>

#include "engine/game/engine.h"

namespace leitai::standalone {

struct GoCommand {
  Limits limits;
  // Asked for, or no limit is given.
  bool infinite = false;
};

// `ucci_unit` is the unit of UCCI's `time` and `increment`. Unknown words are passed over, as both
// protocols ask, and numbers are brought into range.
absl::StatusOr<GoCommand> ParseGo(std::string_view arguments, Side turn, Duration ucci_unit);

}  // namespace leitai::standalone
