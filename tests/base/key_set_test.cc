#include "base/system/key_set.h"

#include <unordered_set>

#include "base/random.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

TEST(KeySet, KnowsEachKeyAgainThroughSeveralDoublings) {
  KeySet keys = Must(KeySet::Create());
  std::unordered_set<uint64_t> seen;
  Random random(1);
  for (int i = 0; i < 200'000; ++i) {
    // Keys that differ only in their lowest bits, or only in their highest.
    const uint64_t key = random.Below(50'000) << (i % 2 == 0 ? 0 : 48);
    ASSERT_EQ(Must(keys.Add(key)), seen.insert(key).second) << key;
  }
  EXPECT_EQ(Must(keys.Add(0)), !seen.contains(0));
  EXPECT_FALSE(Must(keys.Add(0)));
}

}  // namespace
}  // namespace leitai::test
