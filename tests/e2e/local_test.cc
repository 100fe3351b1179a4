// One command on one machine.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

using Local = EndToEnd;

const std::string kLongMatch = "match classic,depth=2 classic,depth=1 --seed 3 --games ";
const std::string kEndlessMatch = kLongMatch + "10000000";

TEST_F(Local, ATournamentReportsWhatItsGamesAddUpTo) {
  const Json job = Ask("tournament 'classic,depth={1,3}' random --games 20 --seed 1");
  EXPECT_EQ(job["state"], "finished");
  EXPECT_EQ(job["games"], 60);
  EXPECT_EQ(job["standings"][2]["name"], "random");
  EXPECT_TRUE(job["standings"][2]["nps"].is_null());
  EXPECT_GT(job["standings"][0]["nps"], 0);

  std::map<std::pair<std::string, std::string>, int> wins;
  int number = 0;
  for (const Json& game : Games()) {
    EXPECT_EQ(game["unit"], number / 2);
    EXPECT_EQ(game["number"], ++number);
    EXPECT_EQ(game["nodes"].size(), game["moves"].size());
    if (game["result"] == "1-0") ++wins[{game["first"], game["second"]}];
    if (game["result"] == "0-1") ++wins[{game["second"], game["first"]}];
  }
  for (const Json& pairing : job["pairings"]) {
    EXPECT_EQ(pairing["wins"], (wins[{pairing["engine"], pairing["opponent"]}]));
    EXPECT_EQ(pairing["losses"], (wins[{pairing["opponent"], pairing["engine"]}]));
    EXPECT_EQ(pairing["elo"], Ask("stats --pentanomial " + pairing["pentanomial"].dump())["elo"]);
  }
  EXPECT_EQ(Ask("job show 1"), job);
  EXPECT_THAT(Run("job show"),
              testing::ContainsRegex("^FINISHED +classic,depth=3 is the "
                                     "strongest.*Endings.*Sides.*Nodes/s.*Points against.*LOS"));
}

TEST_F(Local, ExportedFilesGiveTheSameRatingsAgain) {
  for (const auto& [engines, file] : std::map<std::string, std::string>{
           {"'classic,depth={1,2}' 'classic,depth=1,threats=on,name==\"x]'", "x.pgn"},
           {"patterns runs", "g.sgf"}}) {
    const Json job = Ask("tournament --games 40 --seed 1 " + engines);
    Run("job export --output " + file);
    const Json rated = Ask("stats " + file);
    EXPECT_EQ(rated["pairings"], job["pairings"]);
    EXPECT_NEAR(rated["standings"][0]["elo_error"], job["standings"][0]["elo_error"], 1e-6);
    EXPECT_EQ(Ask("judge " + file)["games"][3]["moves"], Games()[3]["moves"]);
  }
  Run("job export 2 --format psq --output folder");
  EXPECT_EQ(Ask("judge folder/000004.psq")["result"], Games()[3]["result"]);
  EXPECT_THAT(Run("job export 1 --format csv"), HasSubstr("'="));
  EXPECT_THAT(Run("job export 1 --notation chinese"), HasSubstr("平"));
  EXPECT_THAT(Run("job export 1 --output x.sgf", 2), HasSubstr("PGN"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("x.sgf")));
}

TEST_F(Local, CtrlCPrintsTheCommandThatResumesToTheSameGames) {
  Command run = Start(kLongMatch + "600 --concurrency 1");
  AwaitGames();
  const std::vector<int> workers = run.children();
  run.Signal(SIGINT);
  ASSERT_EQ(run.Wait(), 130);
  ExpectAllToEnd(workers);
  EXPECT_EQ(Ask("job show 1")["state"], "interrupted");
  const std::string said = run.err();
  EXPECT_EQ(Command(scratch_, std::string(Words(said, "\n").back())).Wait(), 0);
  Run(kLongMatch + "600 --concurrency 3");
  EXPECT_EQ(ReproducibleGames("1"), ReproducibleGames("2"));
}

TEST_F(Local, NothingOutlivesAKilledCommand) {
  const std::string pids = scratch_.Path("pids");
  scratch_.WriteScript("wrapper", fmt::format("fake_engine fork ignore_quit pids={}; true", pids));
  Command run = Start("match ./wrapper random --depth 1 --games 10000000");
  AwaitGames();
  const std::vector<int> workers = run.children();
  run.Signal(SIGKILL);
  run.Wait();
  ExpectAllToEnd(workers);
  ExpectAllToEnd(Command::PidsIn(pids));
  EXPECT_EQ(Ask("job list")["jobs"][0]["state"], "interrupted");
}

TEST_F(Local, AKilledWorkerIsRestarted) {
  Command run = Start(kEndlessMatch + " --concurrency 1");
  AwaitGames();
  const int worker = run.children().at(0);
  kill(worker, SIGKILL);
  ExpectAllToEnd({worker});
  EXPECT_GT(AwaitGames(AwaitGames() + 20), 20);
}

TEST_F(Local, CommandsShareADataFolderAndEachJobHasOneOwner) {
  Command first = Start(kEndlessMatch + " --concurrency 1");
  AwaitGames();
  Command watcher = Start("job watch 1");
  EXPECT_EQ(Ask("match patterns runs --games 10")["id"], 2);
  EXPECT_EQ(Ask("job show 1")["state"], "running");
  EXPECT_THAT(Run("job resume 1", 4), HasSubstr("running in another process"));
  const Json cancelled = Ask("job cancel 1");
  EXPECT_EQ(cancelled["state"], "cancelled");
  EXPECT_EQ(first.Wait(), 4);
  EXPECT_EQ(watcher.Wait(), 4);
  EXPECT_EQ(Games("1").size(), cancelled["games"]);
}

TEST_F(Local, ManyCommandsCanCreateOneDataFolderAtOnce) {
  std::vector<Command> commands;
  commands.reserve(5);
  for (int i = 0; i < 5; ++i) commands.push_back(Start("match patterns runs --games 2"));
  for (Command& command : commands) EXPECT_EQ(command.Wait(), 0) << command.err();
  EXPECT_EQ(Ask("job list")["jobs"].size(), 5);
}

TEST_F(Local, BadInputIsRefusedWithItsPlaceAndLeavesNothing) {
  scratch_.Write("book.epd", "h2e2\n4k4/9/9 w\n");
  scratch_.Write("job.toml", "engines = ['classic', 'random']\n");
  for (const auto& [arguments, error] : std::map<std::string, std::string>{
           {"match classic random", "classic has no limit"},
           {"match classic,threat=on random --depth 1", "did you mean 'threats'?"},
           {"match clasic random --depth 1", "did you mean 'classic'?"},
           {"match classic classic --depth 1", "name="},
           {"match random", "at least two"},
           {"match classic random --tc 10+x", "--tc: '10+x' is not a time control"},
           {"match classic random --movetime 100", "needs a unit"},
           {"match classic random --depth 65", "from 0 to 64"},
           {"match classic random --depth 1 --openings book.epd", "book.epd:2: bad FEN"},
           {"match classic random --depth 1 --openings absent", "absent: No such file"},
           {"match ./absent random --depth 1", "No such file"},
           {"match ./book.epd random --depth 1", "not executable"},
           {"match fake_engine,proto=gomocup random --depth 1", "not one of uci, ucci, xboard"},
           {"match patterns runs --size 4", "--size: '4'"},
           {"match patterns runs --gmes 4", "did you mean '--game"},
           {"match patterns runs --games", "--games"},
           {"match patterns runs --detach", "--coordinator"},
           {"match patterns runs --coordinator nowhere", "HOST:PORT"},
           {"run job.toml", "job.toml: classic has no limit"},
           {"job show 3", "no jobs"},
           {"turnament", "did you mean 'tournament'?"},
           {"perft --fen nonsense --depth 1", "--fen: bad FEN"},
           {"judge --moves 'h2e2 h2e2'", "--moves: move 2"},
           {"stats --pentanomial 1,2,3", "five counts"}}) {
    EXPECT_THAT(Run(arguments, 2), HasSubstr(error));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("data")));
}

TEST_F(Local, APrintedJobPlaysTheSameGames) {
  const std::string match = "match patterns 'runs,ties={first,random}' --size 9 --games 6 --seed 8";
  scratch_.Write("job.toml", Run(match + " --print-job"));
  Run(match);
  Run("run job.toml");
  EXPECT_EQ(ReproducibleGames("1"), ReproducibleGames("2"));
}

TEST_F(Local, ASmallBookIsPlayedAgainWithWarningsAndItsRepeatsLeftOut) {
  scratch_.Write("book", "0,0, 1,1, 3,0\r\nh8i9k8\r\nb2c3\r\n");
  const Json job = Ask("match patterns runs --games 11 --openings book");
  EXPECT_EQ(job["games"], 12);
  EXPECT_EQ(job["repeats"], 4);
  EXPECT_EQ(job["pairings"][0]["games"], 4);
  EXPECT_THAT(job["warnings"].get<std::vector<std::string>>(),
              ElementsAre(HasSubstr("rounded up"), HasSubstr("1 duplicate"), HasSubstr("clustered"),
                          HasSubstr("repeats")));
  EXPECT_EQ(Ask("openings check --game gomoku book")["count"], 2);
}

TEST_F(Local, EveryExampleRuns) {
  for (const auto& example : std::filesystem::directory_iterator(SourcePath("examples"))) {
    if (example.is_directory()) continue;
    // Cut short, so that any verdict may come of it.
    const std::string text = Must(ReadFile(example.path(), kMebibyte));
    const char* cut = text.find("\"sprt\"") != std::string::npos    ? "--max-games 2"
                      : text.find("\"speed\"") != std::string::npos ? "--max-samples 1 --depths 2"
                      : text.find("\"evolve\"") != std::string::npos
                          ? "--generations 1 --positions 3000 --nodes 100 --max-games 2"
                          : "--games 2 --max-plies 20";
    Command run = Start(fmt::format("run {} {} --json", ShellWord(example.path().string()), cut));
    run.Wait();
    EXPECT_EQ(Json::parse(run.out())["state"], "finished") << example.path() << run.err();
  }
}

TEST_F(Local, ThePositionCommandsAnswerInJson) {
  EXPECT_EQ(Ask("perft --depth 3")["nodes"], 79666);
  EXPECT_EQ(Ask("analyze classic --depth 3")["score"], 248);
  EXPECT_TRUE(Ask("analyze classic --depth 0")["move"].is_null());
  EXPECT_EQ(Ask("analyze runs --moves h8")["scores"]["g7"], 100);
  EXPECT_EQ(Ask("analyze leitai-xiangqi,arg=classic --depth 3")["score"], 248);
  EXPECT_EQ(Ask("judge --fen '3k5/R8/9/9/9/9/9/9/9/4K4 b'")["reason"], "stalemate");
  EXPECT_EQ(Ask("judge --rule renju --moves 'h8 a1 i8 a3 g9 a5 g10 a7'")["forbidden"],
            Json({"g8"}));
  EXPECT_LT(Words(Run("engines"), "\n").size(), Words(Run("engines --all"), "\n").size() / 4);
  EXPECT_EQ(Ask("engines --game xiangqi")["engines"][0]["settings"][0]["default"], "on");
  EXPECT_THAT(Run("stats --pentanomial 0,0,0,0,5"), HasSubstr("not enough data"));
}

TEST_F(Local, RealBooksPlayWithoutAForfeit) {
  SKIP_WITHOUT_SAMPLES();
  for (const std::string& arguments :
       {"classic,depth=3 /usr/games/fairy-stockfish,proto=uci,depth=3 --games 6 --openings " +
            SamplePath("xiangqi/book-fairy-xiangqi.epd").string(),
        "--size 20 patterns runs --games 82 --openings " +
            SamplePath("gomoku/piskvork-openings.txt").string()}) {
    const Json job = Ask("match " + arguments);
    for (const Json& standing : job["standings"]) EXPECT_EQ(standing["forfeits"], 0);
  }
}

}  // namespace
}  // namespace leitai::test
