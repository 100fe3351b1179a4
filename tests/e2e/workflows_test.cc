// `sprt --then`, and the jobs that make a file.
#include <csignal>

#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Workflows : public EndToEnd {
 protected:
  static std::string Passing() {
    return "sprt --game gomoku modern classic --nodes 300 --then nodes=600 --elo1 100 --seed 1";
  }
};

TEST_F(Workflows, ALongTestFollowsAShortOneThatPassesOnOtherOpenings) {
  const Json both = Ask(Passing());
  EXPECT_EQ(both["verdict"], "passed");
  ASSERT_EQ(both["jobs"], Json({2, 3}));
  const Json first = Ask("job show 2");
  const Json second = Ask("job show 3");
  EXPECT_EQ(second["parent"], 1);
  EXPECT_EQ(first["engines"][0]["nodes"], 300);
  EXPECT_EQ(second["engines"][1]["nodes"], 600);
  EXPECT_EQ(first["engines"][0]["version"], second["engines"][0]["version"]);
  EXPECT_EQ(both["games"], first["games"].get<int>() + second["games"].get<int>());
  EXPECT_NE(Games("2")[0]["moves"][4], Games("3")[0]["moves"][4]);
  EXPECT_EQ(Ask("job show")["id"], 1);

  const Json again = Ask(ReproducingLine("1"));
  EXPECT_EQ(again["games"], both["games"]);
  EXPECT_EQ(Ask("job show 6")["llr"], second["llr"]);
}

TEST_F(Workflows, AShortTestThatFailsEndsItWithThatStatus) {
  const Json lost =
      Ask("sprt --game gomoku classic modern --nodes 300 --then nodes=600 --elo1 100 --seed 1", 1);
  EXPECT_EQ(lost["verdict"], "failed");
  EXPECT_EQ(lost["jobs"], Json({2}));
  EXPECT_THAT(Run("job watch 1", 1), testing::StartsWith("FAILED"));
  EXPECT_EQ(Ask("job list")["jobs"].size(), 2);
}

TEST_F(Workflows, LimitsThatCannotWorkAreRefusedBeforeAnyGame) {
  EXPECT_THAT(Run("sprt modern classic --nodes 300 --then nodes=300", 2), HasSubstr("--then"));
  EXPECT_THAT(Run("sprt modern classic --nodes 300 --then soon", 2), HasSubstr("--then"));
  EXPECT_THAT(Ask("job list")["jobs"], IsEmpty());
}

TEST_F(Workflows, ItIsPausedResumedAndOutlivesItsCoordinatorWithTheSameResult) {
  StartCoordinator();
  Ask(Passing() + " --detach" + There());
  ASSERT_TRUE(Eventually([&] { return Ask("job list" + There())["jobs"].size() == 2; }));
  Run("job pause 1" + There());
  AwaitText("state", "paused", 2);
  Run("job resume 1 --detach" + There());
  AwaitText("state", "running", 2);
  coordinator_->Signal(SIGKILL);
  coordinator_->Wait();
  StartCoordinator();
  const Command worker = StartWorker();
  const Json result = Ask("job watch 1" + There());
  const Json calm = Ask(Passing() + " --data calm");
  EXPECT_EQ(result["verdict"], "passed");
  EXPECT_EQ(result["jobs"], calm["jobs"]);
  EXPECT_EQ(result["games"], calm["games"]);
}

TEST_F(Workflows, ASweepsGamesKeepTheirOwnRulesAndAreNotMixedForTraining) {
  Run("match patterns runs --games 2 --size '{12,20}' --seed 1");
  EXPECT_THAT(Run("job export 1 --format sgf"), AllOf(HasSubstr("SZ[12]"), HasSubstr("SZ[20]")));
  EXPECT_THAT(Run("job export 1 --samples", 2), HasSubstr("name one of its jobs"));
  EXPECT_THAT(Run("fit 1 --engine modern", 2), HasSubstr("name jobs of one game and its rules"));
  Run("job report 1 --output report.json");
  EXPECT_EQ(Json::parse(Shell("cat report.json"))["kind"], "sweep");
}

TEST_F(Workflows, ALongTestDoesNotBeginWithTheShortOnesOpeningsFromABookInOrder) {
  Run("openings generate --game gomoku --count 300 --seed 1 --output book.txt");
  Run("sprt --game gomoku classic random --depth 1 --then depth=2 --elo1 100 --seed 1 "
      "--openings book.txt --opening-order sequential");
  const auto opening_of = [&](const std::string& job) {
    const Json game = Games(job).front();
    return std::vector(game["moves"].begin(),
                       game["moves"].begin() + game["opening_plies"].get<int>());
  };
  EXPECT_NE(opening_of("3"), opening_of("4"));
}

TEST_F(Workflows, DeletingItDeletesItsJobsAndOneOfThoseCannotGoAlone) {
  Ask(Passing());
  EXPECT_THAT(Run("job delete 2", 2), HasSubstr("job 1"));
  Run("job delete 1");
  EXPECT_THAT(Ask("job list")["jobs"], IsEmpty());
}

TEST_F(Workflows, AFleetMakesTheSameBookAndWeightsAsOneMachine) {
  const std::string generate = "openings generate --game gomoku --count 300 --seed 4";
  const std::string book = Run(generate);
  Run("selfplay --game gomoku modern --nodes 200 --games 40 --seed 1");
  Run("fit 2 --output here.toml");

  StartCoordinator();
  const int id = Ask(generate + " --detach" + There())["id"];
  Run(fmt::format("job pause {}{}", id, There()));
  const std::array workers = {StartWorker("--name a"), StartWorker("--name b")};
  Run(fmt::format("job resume {} --output book.txt{}", id, There()));
  EXPECT_EQ(Must(ReadFile(scratch_.Path("book.txt"), kMebibyte)), book);
  Run("fit 2 --output there.toml" + There());
  EXPECT_EQ(Shell("cat there.toml"), Shell("cat here.toml"));
  EXPECT_THAT(Shell("cat here.toml"), HasSubstr(" = "));
}

}  // namespace

}  // namespace leitai::test
