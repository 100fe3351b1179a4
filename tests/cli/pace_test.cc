#include "cli/output/pace.h"

#include <gtest/gtest.h>

namespace leitai {
namespace {

class Paces : public testing::Test {
 protected:
  // Of a job of 100 games.
  std::string At(Duration time, uint64_t done, bool is_waiting = false) {
    return pace_.Note({.done = done, .left = 100 - done}, is_waiting, TimePoint() + time);
  }

  Pace pace_;
};

TEST_F(Paces, AWaitIsNoPartOfTheRateAfterIt) {
  EXPECT_EQ(At(0s, 0, true), "");
  EXPECT_EQ(At(300s, 0), "");
  EXPECT_EQ(At(310s, 25), ", 2.5 games/s, 30 s left");
}

TEST_F(Paces, TheTimeLeftDoesNotGrowDuringALongStep) {
  At(0s, 0);
  At(10s, 25);
  EXPECT_EQ(At(20s, 25), ", 1.25 games/s, 20 s left");
}

TEST_F(Paces, AWorkflowsNextJobStartsFromNothing) {
  At(0s, 0);
  At(1s, 99);
  EXPECT_EQ(At(2s, 0), "");
  EXPECT_EQ(At(12s, 25), ", 2.5 games/s, 30 s left");
}

}  // namespace
}  // namespace leitai
