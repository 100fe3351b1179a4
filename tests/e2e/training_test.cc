// Self-play, its samples, and what learns from them.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Training : public EndToEnd {
 protected:
  std::vector<std::string> Lines(const std::string& arguments) const {
    const std::string text = Run(arguments);
    const std::vector<std::string_view> lines = Words(text, "\n");
    return {lines.begin(), lines.end()};
  }

  // What a command printed by Leitai gives, when a shell runs it.
  Json AskAsPrinted(const std::string& command, const std::string& more = "") const {
    Command run(scratch_, command + more + " --json");
    run.Wait();
    return Json::parse(run.out());
  }
};

TEST_F(Training, SelfPlayStopsAtItsPositionsWithTheSameGamesOnAnyNumberOfWorkers) {
  const std::string job =
      "selfplay classic --depth 2 --positions 3000 --random-plies 2 --near-best 20 "
      "--near-best-plies 2 --seed 4";
  const Json one = Ask(job + " --concurrency 1");
  Run(job + " --concurrency 3");
  const std::vector<Json> games = ReproducibleGames("1");
  EXPECT_EQ(games, ReproducibleGames("2"));
  EXPECT_EQ(games[0]["opening_plies"], 12);
  EXPECT_GE(one["positions"], 3000);
  EXPECT_LT(one["positions"].get<size_t>() - (games.back()["moves"].size() - 12), 3000);
  EXPECT_EQ(Lines("job export 1 --samples").size(), one["positions"]);
  EXPECT_EQ(Ask("job extend 1 --games 4")["games"], games.size() + 4);
}

TEST_F(Training, ATargetOfPositionsIsNotLostToAnEarlierOrAnAddedNumberOfGames) {
  Run("selfplay runs --games 2 --seed 1");
  EXPECT_GE(Ask("job rerun 1 --positions 2000")["positions"], 2000);
  Command long_job = Start("selfplay runs --positions 100000000");
  ASSERT_TRUE(Eventually([&] { return Ask("job show")["id"] == 3; }));
  long_job.Signal(SIGINT);
  long_job.Wait();
  EXPECT_THAT(Run("job extend 3 --games 2", 2), HasSubstr("resume it"));
}

TEST_F(Training, ASampleIsAPositionWithItsMoversMoveScoreAndResult) {
  Run("selfplay classic --game gomoku --depth 2 --games 1 --seed 2");
  const Json game = Games()[0];
  ASSERT_NE(game["result"], "1/2-1/2");
  const std::vector<std::string> moves = game["moves"];
  const std::vector<std::string> json = Lines("job export --samples");
  const std::vector<std::string> csv = Lines("job export --samples --format csv");

  ASSERT_EQ(json.size(), moves.size() - 5);
  EXPECT_EQ(csv[0], "position,move,score,result,game,ply");
  for (size_t ply = 5; ply < moves.size(); ++ply) {
    const std::vector<std::string> before(moves.begin(), moves.begin() + ply);
    const int won = (moves.size() - ply) % 2;
    EXPECT_EQ(Json::parse(json[ply - 5]), Json({{"position", Join(before, " ")},
                                                {"move", moves[ply]},
                                                {"score", game["scores"][ply]},
                                                {"result", won},
                                                {"game", 1},
                                                {"ply", ply}}));
    EXPECT_EQ(csv[ply - 4], fmt::format("{},{},{},{},1,{}", Join(before, " "), moves[ply],
                                        game["scores"][ply].dump(), won, ply));
  }
}

TEST_F(Training, FiltersAndCompressionKeepWhatTheySay) {
  Run("selfplay classic --depth 2 --games 30 --openings none --random-plies 1 --seed 1");
  const auto board = [](const std::string& line) {
    const std::string fen = Json::parse(line)["position"];
    return fen.substr(0, fen.find(' ') + 2);
  };
  std::set<std::string> boards;
  std::vector<std::string> firsts;
  const std::vector<std::string> all = Lines("job export --samples");
  std::ranges::copy_if(all, std::back_inserter(firsts),
                       [&](const auto& line) { return boards.insert(board(line)).second; });
  EXPECT_LT(firsts.size(), all.size());
  EXPECT_EQ(Lines("job export --samples --unique"), firsts);

  const auto pieces = [&](const std::string& line) {
    return std::ranges::count_if(board(line), ::isalpha);
  };
  const std::vector<std::string> quiet = Lines("job export --samples --quiet-positions");
  EXPECT_GT(quiet.size(), all.size() / 3);
  for (size_t i = 0; i + 1 < all.size(); ++i) {
    if (pieces(all[i + 1]) + 1 != pieces(all[i])) continue;
    EXPECT_THAT(quiet, Not(testing::Contains(all[i])));
  }
  Run("job export --samples --output samples.csv.zst");
  EXPECT_EQ(Shell("zstd -dc samples.csv.zst"), Run("job export --samples --format csv"));
  EXPECT_THAT(Run("job export --format rapfi", 2), HasSubstr("are for gomoku"));
}

TEST_F(Training, ForfeitedAndRepeatedGamesGiveNoSamplesAndAreCounted) {
  EXPECT_EQ(Ask("selfplay " + Fake("crash from=12") + " --depth 1 --games 3")["positions"], 0);
  Command forfeits = Start("job export --samples");
  EXPECT_EQ(forfeits.Wait(), 0);
  EXPECT_EQ(forfeits.out(), "");
  EXPECT_THAT(forfeits.err(), HasSubstr("3 forfeited games"));
  const Json stuck = Ask("selfplay runs --openings none --positions 1000000");
  EXPECT_EQ(stuck["repeats"], stuck["games"].get<int>() - 1);
  EXPECT_EQ(Lines("job export --samples").size(), stuck["positions"]);
}

TEST_F(Training, ProgramsOfEachProtocolPlayThemselvesWithVariety) {
  for (const std::string engine : {"pbrain-leitai --game gomoku --size 9",
                                   "fairy-stockfish,proto=uci", "fairy-stockfish,proto=xboard"}) {
    const Json job = Ask("selfplay " + engine +
                         " --depth 2 --games 2 --near-best 100 --near-best-plies 2 --max-plies 20");
    EXPECT_EQ(job["forfeits"], 0) << engine;
    EXPECT_GT(job["positions"], 0) << engine;
  }
  EXPECT_THAT(Run("selfplay " + Fake("mute") + " --depth 1 --near-best 9", 4),
              testing::AllOf(HasSubstr("needs scores"), HasSubstr("start a new job")));
}

TEST_F(Training, SpsaFindsTheKnownOptimumOfAProgramsTwoOptions) {
  const Json job = Ask("tune " + Fake("tunable from=8", ",proto=uci,X=80") +
                       " --param X=0..100 --param Y=0.0..1.0,start=0.2 --depth 1 --max-plies 10 "
                       "--games 2400 --seed 1");
  EXPECT_NEAR(job["parameters"][0]["value"], 30, 8);
  EXPECT_NEAR(job["parameters"][1]["value"], 0.7, 0.08);
  EXPECT_EQ(job["parameters"][0]["path"][0], 80);
  EXPECT_EQ(AskAsPrinted(job["sprt_command"], " --elo1 50 --seed 2")["verdict"], "passed");
  EXPECT_THAT(Run("tune " + Fake("tunable") + " --param X=0..101 --depth 1", 4),
              testing::AllOf(HasSubstr("101"), HasSubstr("start a new job")));
}

TEST_F(Training, TuningGivesTheSameResultAfterAKillAndFromItsPrintedCommand) {
  Command killed = Start(
      "tune runs,two=7 --param open_two=0..1000 --param three=0..2000 --games 3000 --seed 3 "
      "--concurrency 3");
  AwaitGames();
  killed.Signal(SIGKILL);
  killed.Wait();
  ASSERT_EQ(Ask("job show 1")["state"], "interrupted");
  const Json resumed = Ask("job resume 1");
  const std::string report = Run("job report 1");
  const size_t start = report.rfind("leitai tune");
  EXPECT_EQ(AskAsPrinted(report.substr(start, report.find('\n', start) - start),
                         " --concurrency 1")["parameters"],
            resumed["parameters"]);
  scratch_.Write("tuned.toml", Run("job report 1 --format settings"));
  EXPECT_THAT(Shell("cat tuned.toml"), HasSubstr("\ntwo = 7\n"));
  EXPECT_EQ(
      Ask("match runs,run.settings=tuned.toml runs --games 2")["engines"][0]["settings"]["three"],
      std::round(resumed["parameters"][1]["value"].get<double>()));
}

TEST_F(Training, FittedSettingsLowerTheHeldOutLossAndTravelWithAJob) {
  Run("selfplay classic --depth 2 --games 300 --random-plies 4 --seed 1");
  const Json fit = Ask("fit --only chariot_value --held-out 30% --output fitted.toml");
  EXPECT_LT(fit["held_out"]["loss_after"], fit["held_out"]["loss_before"]);
  StartCoordinator();
  Run("match " + fit["engine"].get<std::string>() +
      ",cannon_value=1 classic --depth 1 --games 2 --detach" + There());
  std::filesystem::remove(scratch_.Path("fitted.toml"));
  const Command worker = StartWorker();
  const Json settings = Ask("job watch 3" + There())["engines"][0]["settings"];
  EXPECT_EQ(settings["chariot_value"], fit["weights"]["chariot_value"]);
  EXPECT_EQ(settings["cannon_value"], 1);
  scratch_.Write("typo.toml", "horse_value = 400\r\nchariot = 900");
  EXPECT_THAT(Run("analyze classic,run.settings=typo.toml", 2), HasSubstr("typo.toml:2"));
  EXPECT_THAT(Run("fit 1 --engine random --output x.toml", 2), HasSubstr("random"));
}

TEST_F(Training, AFitPoolsJobsOfOneGameAndCountsEachGameOnce) {
  for (const std::string seed : {"1", "2", "1"})
    Run("selfplay classic --depth 2 --games 60 --random-plies 4 --seed " + seed);
  const auto positions = [&](const std::string& jobs) {
    return Ask("fit " + jobs + " --prior 1 --held-out 0% --output x.toml")["training"]["positions"]
        .get<int>();
  };
  EXPECT_EQ(positions("1 2 3 2"), positions("1") + positions("2"));
  Run("selfplay runs --games 2");
  EXPECT_THAT(Run("fit 1 7 --output x.toml", 2), HasSubstr("job 7 is of Gomoku"));
  EXPECT_THAT(Run("fit 1 4 --output x.toml", 2), HasSubstr("job 4 has no games"));
  EXPECT_THAT(Run("fit 1 two --output x.toml", 2), HasSubstr("'two' is not a whole number"));
}

TEST_F(Training, AGeneratedBookIsWithinItsWindowAndTheSameOnAnyNumberOfThreads) {
  const std::string command =
      "openings generate classic --depth 2 --score 20..120 --opening-plies 3 --count 12 --seed 1";
  const std::vector<std::string> book = Lines(command + " --concurrency 1");
  EXPECT_EQ(Lines(command + " --concurrency 3"), book);
  for (const std::string& opening : book) {
    const int for_red =
        -Ask("analyze classic --depth 2 --moves '" + opening + "'")["score"].get<int>();
    EXPECT_TRUE(for_red >= 20 && for_red <= 120) << opening;
  }
  Run("openings generate fairy-stockfish --depth 3 --count 5 --output fairy.txt");
  EXPECT_EQ(Ask("openings check fairy.txt")["count"], 5);
}

TEST_F(Training, MirrorImagesAreOneOpeningAndABookThatCannotBeFilledIsAnError) {
  // One stone on a 5x5 board has six places, up to symmetry.
  const std::string command =
      "openings generate classic --size 5 --opening-plies 1 --depth 1 --score 30000 --output "
      "book.txt --count ";
  EXPECT_THAT(Run(command + "7", 4), HasSubstr("found 6 of 7"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("book.txt")));
  Run("openings generate --rule renju --size 20 --count 200 --output book.txt");
  EXPECT_EQ(Ask("openings check --rule renju --size 20 book.txt")["count"], 200);
}

}  // namespace
}  // namespace leitai::test
