#include "base/files.h"
#include "fuzz.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

TEST(Fuzz, EveryTargetHasInputsAndWithstandsThem) {
  for (const auto& [name, body] : fuzz::Targets()) {
    int inputs = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(SourcePath("tests/fuzz/inputs/" + name))) {
      const std::string input = Must(ReadFile(entry.path(), kMebibyte));
      EXPECT_EXIT((body(input), std::_Exit(0)), testing::ExitedWithCode(0), "") << entry.path();
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << name;
  }
}

}  // namespace
}  // namespace leitai::test
