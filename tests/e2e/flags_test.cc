// What follows from a flag's one declaration.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

using JobFlags = EndToEnd;

TEST_F(JobFlags, ASwitchThatIsGivenFalseIsOff) {
  const std::string match = "tournament patterns runs random --games 2";
  EXPECT_EQ(Ask(match + " --print-job=false --detach=false --gauntlet=false")["games"], 6);
  EXPECT_EQ(Ask(match + " --gauntlet=true")["games"], 4);
  EXPECT_THAT(Run(match + " --json=false"), testing::StartsWith("FINISHED"));
  EXPECT_THAT(Run(match + " --gauntlet=perhaps", 2), HasSubstr("--gauntlet"));

  scratch_.Write("book.txt", "h8 h9 i9\nh8 i9 j10\n");
  const std::string test = "sprt --game gomoku runs patterns --openings book.txt --max-games 8";
  EXPECT_EQ(Ask(test + " --reuse-openings=false", 3)["pairs"], 2);
  scratch_.Write("job.toml",
                 "gauntlet = true\ngames = 2\nengines = ['patterns', 'runs', 'random']");
  EXPECT_EQ(Ask("run job.toml --gauntlet=false")["games"], 6);
}

TEST_F(JobFlags, SharedLimitsAreTheReproducingCommandsFlagsSoThatOthersReplaceThem) {
  Run("match classic modern --nodes 100 --games 2");
  const std::string line = ReproducingLine("1");
  EXPECT_THAT(line, testing::AllOf(HasSubstr("--nodes 100"), Not(HasSubstr("nodes="))));
  const Json again = Ask(line + " --nodes 200");
  for (const Json& engine : again["engines"]) EXPECT_EQ(engine["nodes"], 200);
}

TEST_F(JobFlags, AFlagThatAffectsNoEngineIsWarnedOf) {
  const Json job = Ask("match classic,depth=1 modern,depth=1 --depth 3 --margin 1s --games 2");
  std::vector<std::string> subjects;
  for (const Json& remark : job["remarks"]) {
    if (remark["code"] == "unused_flag") subjects.push_back(remark["subject"]);
  }
  EXPECT_THAT(subjects, testing::UnorderedElementsAre("--depth", "--margin"));
}

TEST_F(JobFlags, AJobsBookIsExportedAndGivesTheSameGames) {
  scratch_.Write("book.txt", Run("openings generate --game gomoku --count 9 --data other"));
  const std::string match = "match patterns runs --games 10 --seed 1 --openings ";
  Run(match + "book.txt");
  Run("job export 1 --book --output again.txt");
  Run(match + "again.txt");
  EXPECT_EQ(ReproducibleGames("2"), ReproducibleGames("1"));
}

}  // namespace

}  // namespace leitai::test
