#include "engine/search/budget.h"

#include <gtest/gtest.h>

namespace leitai {
namespace {

// Whether a move on this clock must stop once it has taken `spent`.
bool StopsBy(Duration remaining, Duration increment, Duration spent) {
  Limits limits;
  limits.clock = Clock({.base = 200ms, .increment = increment}, remaining, 0);
  const SearchControl control;
  return Budget(limits, control, /*flexible=*/true, Now() - spent).Exhausted(0);
}

TEST(Budget, AClockInsideItsReserveGainsOnEveryMove) {
  for (const Duration remaining : {5ms, 20ms, 35ms, 50ms}) {
    EXPECT_TRUE(StopsBy(remaining, 2ms, 1ms)) << remaining.count();
  }
  EXPECT_FALSE(StopsBy(36000s, 2ms, 1ms));
}

}  // namespace
}  // namespace leitai
