#include "worker/players/behaviour.h"

#include "job/spec/version.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

std::string Difference(const std::string& first, const std::string& here,
                       v1::Steadiness steadiness = v1::STEADINESS_ALL) {
  v1::Profile expected;
  v1::Profile seen;
  expected.set_steadiness(steadiness);
  if (!first.empty()) expected.add_messages(first);
  if (!here.empty()) seen.add_messages(here);
  return StartDifference(expected, seen);
}

TEST(Start, WhatTellsOfTheMachineOrTheTimeMakesNoDifference) {
  EXPECT_EQ(Difference("Available processors: 0-7", "Available processors: 0-63"), "");
  EXPECT_EQ(Difference("using AVX2", "using SSE4.1 and popcnt"), "");
  EXPECT_EQ(Difference("", "large pages are not available"), "");
  EXPECT_EQ(Difference("loaded in 3ms", "loaded in 41.5ms"), "");
  EXPECT_EQ(Difference("started 2026-01-02 10:15", "started 2026-03-04 9:01"), "");
  EXPECT_EQ(Difference("Tiny of Dec 31 2026", "Tiny of Jan  2 2027"), "");
  EXPECT_EQ(Difference("seed 12", "seed 345", v1::STEADINESS_WORDS), "");
}

TEST(ShortSearch, AMoveDrawnByLotAfterTheSameSearchMakesNoDifference) {
  const auto differs = [](const std::string& first, const std::string& here) {
    v1::Profile expected;
    v1::Profile seen;
    expected.set_search(first);
    seen.set_search(here);
    return !SearchDifference(expected, seen).empty();
  };
  EXPECT_FALSE(differs("a1; b9c7 score 104 nodes 336", "a1; g7g3 score 104 nodes 336"));
  EXPECT_TRUE(differs("b9c7 score 104 nodes 336", "b9c7 score 104 nodes 337"));
  EXPECT_TRUE(differs("b9c7 score 104 nodes 336", "g7g3 score 90 nodes 336"));
  EXPECT_TRUE(differs("b9c7 score 0 nodes 1", "g7g3 score 0 nodes 1"));
  EXPECT_TRUE(differs("b9c7", "g7g3"));
}

TEST(Start, AnyOtherChangeIsNamed) {
  EXPECT_EQ(Difference("loaded net.bin", ""), "does not say 'loaded net.bin'");
  EXPECT_EQ(Difference("", "no network"), "also says 'no network'");
  EXPECT_EQ(Difference("score table of 500", "score table of 0"),
            "says 'score table of 0' and not 'score table of 500'");
  EXPECT_NE(Difference("loaded in 3ms", "failed in 3ms", v1::STEADINESS_WORDS), "");
}

// The value is from sha256sum, over the two facts "program 0: 64:aa...\n" and "setting 4:hash
// 2:64\n".
TEST(VersionId, IsWhatStoredJobsAndExportsHold) {
  v1::Engine engine;
  engine.mutable_program()->mutable_file()->set_path("/any/where");
  engine.mutable_program()->mutable_file()->set_sha256(std::string(64, 'a'));
  v1::Setting& setting = *engine.add_settings();
  setting.set_name("Hash");
  setting.set_value("64");
  EXPECT_EQ(VersionId(engine), "b6de018ade2bd432");
}

}  // namespace
}  // namespace leitai::test
