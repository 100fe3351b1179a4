// Comparing settings, and finding why an engine is weaker.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

using Sweeps = EndToEnd;
using Diagnosis = EndToEnd;

constexpr const char* kSweep = " --game xiangqi 'classic,depth={1,2},threats={off,on}' --seed 1";

TEST_F(Sweeps, BestNamesAWinnerWhoseTextAndTestRun) {
  const Json best = Ask(fmt::format("best{} --within 30", kSweep));
  EXPECT_EQ(best["winner"], "classic,depth=2,threats=on");
  EXPECT_EQ(best["standings"][0]["name"], best["winner"]);
  EXPECT_GE(best["rating_games"], 200);
  EXPECT_EQ(Games().size(), best["games"]);
  EXPECT_LT(best["standings"][3]["games"], best["standings"][0]["games"]);
  EXPECT_THAT(Run("job show"), HasSubstr("Elo against the leader  threats=off  threats=on"));

  const Json again = Ask(fmt::format("match {} random --games 2",
                                     ShellWord(best["winner_engine"].get<std::string>())));
  EXPECT_EQ(again["engines"][0]["version"], best["standings"][0]["version"]);
  const Json test = Ask(best["sprt_command"].get<std::string>().substr(7) + " --max-games 2", 3);
  EXPECT_EQ(test["engines"][0]["version"], best["standings"][0]["version"]);
  EXPECT_NE(test["seed"], best["seed"]);
  EXPECT_THAT(Run("job extend 1 --games 10", 2), HasSubstr("it has its winner"));
}

TEST_F(Sweeps, BestPlaysTheSameGamesAcrossACapARestartAndADiscard) {
  const std::string command =
      "best --game gomoku 'runs,two={1,10,40,200,1000}' --within 40 --seed 2";
  const Json calm = Ask(command);
  const Json capped = Ask(command + " --max-games 100", 3);
  EXPECT_EQ(capped["winner"], nullptr);
  EXPECT_GT(capped["running"].size(), 1);
  EXPECT_EQ(Ask("job extend 2 --games 1000000")["standings"][0]["elo"],
            calm["standings"][0]["elo"]);

  StartCoordinator();
  const Command one = StartWorker("--name one");
  const Command two = StartWorker("--name two");
  AwaitWorkers([](const Json& workers) { return workers.size() == 2; });
  Run(command + " --detach" + There());
  AwaitGames(50, There());
  coordinator_->Signal(SIGKILL);
  coordinator_->Wait();
  StartCoordinator();
  Run("job watch 3" + There());
  Run("job discard 3 --worker " + Games("3")[0]["worker"].get<std::string>() + There());
  EXPECT_EQ(Ask("job watch 3" + There())["winner"], calm["winner"]);
  EXPECT_EQ(ReproducibleGames("3"), ReproducibleGames("1"));
}

TEST_F(Sweeps, OnlyBestTakesMoreThan64Engines) {
  const std::string engines = " --game gomoku 'runs,two={1..16},three={101..116}'";
  EXPECT_EQ(Ask("best --max-games 300" + engines, 3)["standings"].size(), 256);
  EXPECT_THAT(Run("tournament" + engines, 2), HasSubstr("limited to 64 engines"));
  EXPECT_THAT(Run("best runs" + engines, 2), HasSubstr("256 engines"));
}

TEST_F(Sweeps, ATournamentRunsToAPrecisionAndCanBeExtended) {
  const Json job = Ask("tournament --game gomoku patterns runs runs,two=5 --precision 25 --seed 1");
  for (const Json& row : job["standings"]) EXPECT_LE(row["elo_error"], 25);
  EXPECT_EQ(Ask("job rerun 1")["games"], job["games"]);
  EXPECT_EQ(Ask("job extend 1 --games 10")["games"], job["games"].get<int>() + 30);
}

TEST_F(Sweeps, ALongJobGetsAnEstimateFromItsClocksOrItsFirstResults) {
  for (const auto& [flags, estimate] : std::map<std::string, std::string>{
           {"--movetime 10s --games 12 --concurrency 1", "estimate: about 4h 00m to go"},
           {"--depth 2 --games 100000000", "estimate: about "}}) {
    const Command job = Start("match classic classic,threats=on " + flags);
    EXPECT_TRUE(Eventually([&] { return job.err().find(estimate) != std::string::npos; }))
        << job.err();
  }
}

TEST_F(Diagnosis, TheShippedSuitesTellEnginesApart) {
  for (const char* game : {"xiangqi", "gomoku --rule renju"}) {
    const Json suite =
        Ask(fmt::format("suite --game {} modern,nodes=300000 classic,depth=2", game));
    EXPECT_EQ(suite["results"][0]["positions"], 24);
    EXPECT_GE(suite["results"][0]["solved"], 22) << game;
    EXPECT_LE(suite["results"][1]["solved"], 4) << game;
    EXPECT_THAT(Run("job show"), HasSubstr("more than chance would give"));
  }
  EXPECT_THAT(Run("suite --game gomoku --size 9 runs", 2), HasSubstr("--positions"));
}

TEST_F(Diagnosis, ASuiteCountsAProgramsNodesToTheSolutionAndRunsAgainWithoutItsFile) {
  Run("suite --game xiangqi random");
  scratch_.Write("own.epd", Run("job export 1 --book"));
  const Json suite = Ask("suite leitai-xiangqi neural --positions own.epd --depth 9");
  int early = 0;
  for (const Json& problem : suite["problems"]) {
    const Json& attempts = problem["attempts"];
    EXPECT_EQ(attempts[0]["move"], attempts[1]["move"]);
    EXPECT_EQ(attempts[0]["nodes"], attempts[1]["nodes"]);
    early += attempts[0]["solved"] == true && attempts[0]["depth"] < 9 ? 1 : 0;
  }
  EXPECT_GT(early, 12);
  std::filesystem::remove(scratch_.Path("own.epd"));
  EXPECT_EQ(Ask("job rerun")["results"][1]["nodes"], suite["results"][1]["nodes"]);
}

TEST_F(Diagnosis, ASuiteRefusesABadLineBeforeAnySearchAndOutlivesACrash) {
  scratch_.Write("bad.epd", "startpos bm h2e2;\nstartpos bm h2h8;\n");
  EXPECT_THAT(Run("suite modern --depth 1 --positions bad.epd", 2), HasSubstr("bad.epd:2: bm:"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("data")));

  scratch_.Write("late.epd", "h8i9h9h10g9f9i7j6 am a1;\nh8 am a1;\n");
  const Json suite = Ask("suite --game gomoku --depth 1 --positions late.epd " + Fake("crash"));
  EXPECT_EQ(suite["problems"][0]["attempts"][0]["move"], nullptr);
  EXPECT_EQ(suite["results"][0]["solved"], 1);
  EXPECT_THAT(suite["warnings"].dump(), HasSubstr("fake gave no move in 1 position"));
}

TEST_F(Diagnosis, AReviewFindsBlundersThatItsCommandsShowAndItsSuiteHolds) {
  Run("match --game gomoku --rule renju classic,depth=3 runs --games 24 --seed 1");
  const Json review = Ask("review --nodes 3000 --worst 5 --output worst.epd");
  EXPECT_EQ(review["reviewed_games"], 24);
  ASSERT_EQ(review["blunders"].size(), 5);
  const std::vector<Json> games = Games("1");
  int last_loss = INT32_MAX;
  for (const Json& blunder : review["blunders"]) {
    const Json& game = games.at(blunder["game"].get<int>() - 1);
    const int ply = blunder["ply"];
    EXPECT_EQ(game["moves"][ply - 1], blunder["move"]);
    EXPECT_EQ(game[ply % 2 == 1 ? "first" : "second"], blunder["engine"]);
    EXPECT_EQ(Ask(blunder["command"].get<std::string>().substr(7))["move"], blunder["best"]);
    EXPECT_GE(std::exchange(last_loss, blunder["loss"]), blunder["loss"]);
  }
  EXPECT_GE(last_loss, 200);
  EXPECT_EQ(
      Ask("suite --rule renju neural --nodes 3000 --seed 0 --positions worst.epd")["results"][0]
                                                                                  ["solved"],
      5);
  EXPECT_EQ(Ask("job rerun 2")["blunders"], review["blunders"]);

  Run("job delete 1");
  EXPECT_EQ(Run("job report 2 --format epd"),
            Must(ReadFile(scratch_.Path("worst.epd"), kMebibyte)));
  EXPECT_THAT(Run("review 2", 2), HasSubstr("has no games"));
}

TEST_F(Diagnosis, AReviewInAFleetFindsWhichEngineLosesMore) {
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs");
  Run("match modern,depth=5 random --games 20 --max-plies 30 --seed 1" + There());
  const Json review = Ask("review 1 --judge leitai-xiangqi --depth 5 --games 15" + There());
  EXPECT_EQ(review["reviewed_games"], 15);
  std::map<std::string, double> losses;
  for (const Json& row : review["losses"]) {
    if (row["phase"] == "all") losses[row["engine"]] = row["loss"];
  }
  EXPECT_GT(losses["random"], 3 * losses["modern"]);
  EXPECT_THAT(Run("job show" + There()),
              testing::ContainsRegex("random loses the most, [^,]* a move\n"));
  EXPECT_THAT(Run("review 1 --judge random" + There(), 2), HasSubstr("gives no scores"));
}

TEST_F(Diagnosis, EachSplitAddsUpToTheScoreAndMarksOnlyWhatDiffers) {
  scratch_.Write("book.txt", "h8i9\nh8h9\ng7i9\n");
  const Json job =
      Ask("match --game gomoku patterns random,name=random,kills=fours --openings book.txt --games "
          "400 --seed 1 --max-plies 41");
  for (const char* by : {"opening", "side", "worker", "length"}) {
    const Json split = Ask(fmt::format("job report --by {}", by))["split"];
    int wins = 0;
    for (const Json& row : split["rows"]) wins += row["wins"].get<int>();
    EXPECT_EQ(wins, job["pairings"][0]["wins"]) << by;
  }
  const Json workers = Ask("job report --by worker")["split"];
  for (const Json& row : workers["rows"]) EXPECT_EQ(row["stands_out"], false);
  EXPECT_THAT(Run("job report --by length"), testing::ContainsRegex("41-80 .* stands out"));
  EXPECT_EQ(Ask("job report --by opening")["split"]["rows"][0]["name"], "g7i9");
  EXPECT_EQ(Ask("job report --by side --engine random")["split"]["rows"][0]["losses"],
            Ask("job report --by side")["split"]["rows"][1]["wins"]);
  EXPECT_THAT(Run("job report --by side --engine rando", 2), HasSubstr("did you mean 'random'"));
}

TEST_F(Diagnosis, ATimedJobShowsHowEachEngineUsedItsClock) {
  const Json job = Ask(
      "match modern,tc=0.5+0.02 classic,depth=1 --games 4 --max-plies 20 --margin 10s --seed 1");
  double used = 0;
  double given = 0;
  std::pair<double, int> nearest = {INFINITY, 0};
  for (const Json& game : Games()) {
    double left = 0.5 - 0.02;
    for (size_t ply = game["first"] == "modern" ? 8 : 9; ply < game["moves"].size(); ply += 2) {
      used += game["seconds"][ply].get<double>();
      given += ply < 10 ? 0.5 : 0.02;
      left += 0.02 - game["seconds"][ply].get<double>();
      nearest = std::min(nearest, {left, game["number"]});
    }
  }
  for (const Json& row : job["standings"]) {
    if (row["name"] == "classic") {
      EXPECT_EQ(row["clock_used"], nullptr);
      continue;
    }
    EXPECT_NEAR(row["clock_used"], used / given, 1e-6);
    EXPECT_NEAR(row["least_seconds_left"], nearest.first, 1e-6);
    EXPECT_EQ(row["nearest_miss_game"], nearest.second);
  }
  EXPECT_THAT(Run("job show"), HasSubstr(fmt::format("in game {}", nearest.second)));
}

}  // namespace
}  // namespace leitai::test
