#pragma once

#include <cstdint>

namespace leitai {

struct FaultCount {
  uint64_t faults = 0;
  uint64_t games = 0;
};

// Whether one of `workers` has faults at three times the rate of the rest or more, and chance would
// single out any of them in this way less than once in a thousand looks. `all` includes `own`.
bool StandsOut(FaultCount own, FaultCount all, uint64_t workers);

}  // namespace leitai
