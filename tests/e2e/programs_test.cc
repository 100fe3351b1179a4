// Other people's engines: real ones, and fakes that misbehave.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

using Programs = EndToEnd;

struct Case {
  std::string name;
  std::string arguments;
  std::string expected;
  std::string detail;
};

std::string CaseName(const testing::TestParamInfo<Case>& info) { return info.param.name; }
void PrintTo(const Case& test, std::ostream* out) { *out << test.name; }

class Cases : public EndToEnd, public testing::WithParamInterface<Case> {};

using RealEngine = Cases;

TEST_P(RealEngine, PlaysWholeGamesInItsOwnDialect) {
  const Json job = Ask("match classic,depth=2 --games 4 --seed 1 --max-plies 120 --margin 5s " +
                       GetParam().arguments);
  EXPECT_THAT(job["notes"].dump(), HasSubstr(GetParam().expected));
  for (const Json& standing : job["standings"]) {
    EXPECT_EQ(standing["forfeits"], 0) << job["warnings"];
    EXPECT_TRUE(standing["nps"] > 0 || standing["searches_too_short"] == true) << standing;
    EXPECT_GT(standing["mean_depth"], 0);
  }
}

INSTANTIATE_TEST_SUITE_P(
    , RealEngine,
    testing::Values(
        Case{"FairyUci", "fairy-stockfish,nodes=500,Hash=8", "proto=uci,ranks=1-10"},
        Case{"FairyUcci", "'fairy-stockfish,proto=ucci,depth=2,Skill Level=19'",
             "proto=ucci,ranks=0-9"},
        Case{"FairyXboard", "fairy-stockfish,proto=xboard,depth=2,Contempt=0", "proto=xboard"},
        Case{"FairyOnAClock", "fairy-stockfish,tc=0.3+0.005 --max-plies 30", "proto=uci"},
        Case{"SjaakUci", "sjaakii,depth=2", "proto=uci,ranks=1-10,letters=he"},
        Case{"SjaakUcci", "sjaakii,proto=ucci,tc=10/0.2 --max-plies 30",
             "ranks=1-10,letters=he,time_unit=ms"},
        Case{"SjaakXboard", "sjaakii,proto=xboard,depth=2", "proto=xboard"},
        Case{"MaxQi", "maxqi,depth=2", "proto=xboard"},
        Case{"OursUci", "leitai-xiangqi,arg=classic,depth=2,threats=on", "proto=uci,ranks=0-9"},
        Case{"OursUcci", "leitai-xiangqi,proto=ucci,movetime=5ms", "proto=ucci"},
        Case{"OursGomocup", "pbrain-leitai,depth=2 --rule renju", "proto=gomocup"}),
    CaseName);

using Fault = Cases;

TEST_P(Fault, LosesTheGameWithItsReasonAndEvidence) {
  const std::string pids = scratch_.Path("pids");
  const std::vector<std::string_view> parts = Split(GetParam().arguments, '|');
  const Json job = Ask(fmt::format("match {} random --games 2 --depth 2 --move-timeout 1s {}",
                                   Fake(fmt::format("{} pids={}", parts[0], pids)),
                                   parts.size() > 1 ? parts[1] : ""));
  EXPECT_EQ(job["standings"][1]["forfeits"], 2);
  EXPECT_THAT(job["warnings"].dump(), HasSubstr("fake forfeited 2 games"));
  for (const Json& game : Games()) {
    EXPECT_EQ(game["result"], game["first"] == "fake" ? "0-1" : "1-0");
    EXPECT_EQ(game["reason"], GetParam().expected);
    EXPECT_THAT(game.dump(), HasSubstr(GetParam().detail));
    EXPECT_THAT(game["exchange"].get<std::string>(), Not(IsEmpty()));
    EXPECT_LT(game.dump().size(), 30'000);
  }
  ExpectAllToEnd(Command::PidsIn(pids));
}

INSTANTIATE_TEST_SUITE_P(
    , Fault,
    testing::Values(
        Case{"Crash", "crash", "crash", "assertion failed"},
        Case{"CrashLeavingAChild", "crash fork", "crash", "SIGSEGV"},
        Case{"ClosedOutput", "close_output", "crash", "closed its output"},
        Case{"HangUnderADepth", "hang", "hang", "--move-timeout"},
        Case{"HangOnAClock", "hang|--tc 0.3", "time_forfeit", "did not move within"},
        Case{"TooSlow", "delay=600|--movetime 50ms --margin 250ms", "time_forfeit", "> stop"},
        Case{"IllegalMove", "illegal=e0e5", "illegal_move", "e0e5"},
        Case{"NonsenseMove", "illegal=zz", "illegal_move", "not a move"},
        Case{"NoMove", "no_move", "illegal_move", "though it has moves"},
        Case{"Garbage", "garbage", "hang", R"(\\x1b[2J\\xff)"},
        Case{"EndlessLine", "endless_line", "hang", "xxxx"},
        Case{"Flood", "flood", "hang", "info string"},
        Case{"FloodOfErrors", "flood_errors", "hang", "xxxx"},
        Case{"GomocupSilence", "hang|--game gomoku", "hang", "--move-timeout"},
        Case{"GomocupOffTheBoard", R"(illegal=99\,99|--game gomoku)", "illegal_move",
             "off a 15x15"},
        Case{"GomocupBareComma", R"(illegal=\,|--game gomoku)", "illegal_move", "not a point"}),
    CaseName);

using Quirk = Cases;

TEST_P(Quirk, CostsNoGame) {
  const std::string pids = scratch_.Path("pids");
  const Json job =
      Ask(fmt::format("match {} random --games 4 --concurrency 1 --max-plies 20 --margin 5s {}",
                      Fake(GetParam().arguments + " pids=" + pids), GetParam().detail));
  EXPECT_EQ(job["standings"][0]["forfeits"], 0) << job["warnings"];
  EXPECT_EQ(job["standings"][1]["forfeits"], 0) << job["warnings"];
  EXPECT_THAT(job["notes"].dump() + job["warnings"].dump(), HasSubstr(GetParam().expected));
  ExpectAllToEnd(Command::PidsIn(pids));
}

INSTANTIATE_TEST_SUITE_P(
    , Quirk,
    testing::Values(
        Case{"BannerAndNoise", "banner noisy offers", "proto=uci", "--depth 2"},
        Case{"IgnoresQuitAndForks", "ignore_quit fork", "proto=uci", "--depth 2"},
        Case{"SlowStartIsOffTheClock", "slow_start=1500", "proto=uci", "--tc 1 --margin 0ms"},
        Case{"OneSlowStartChangesNoProtocol", "cold_start=1500", "proto=uci,", "--depth 2"},
        Case{"OneSlowMoveChangesNoTimeUnit", "only=ucci cold_clock=2500", "time_unit=ms",
             "--tc 30"},
        Case{"ExitsUnlessGreetedInUcci", "only=ucci", "proto=ucci", "--depth 2"},
        Case{"RanksAndLetters", "first_rank=1 letters_he", "ranks=1-10,letters=he", "--depth 2"},
        Case{"CountsSeconds", "only=ucci seconds", "time_unit=s", "--tc 30"},
        Case{"ThinksUntilStopped", "only=ucci until_stop", "proto=ucci", "--movetime 5ms"},
        Case{"GivesUpOnALongGame", "tires", "proto=uci", "--depth 2"},
        Case{"IgnoresOneOfTwoLimits", "ignore_nodes", "limit by nodes",
             "--nodes 9 --depth 2 --startup-timeout 2s"},
        Case{"GomocupCarriageReturns", "cr banner", "Fake, proto=gomocup", "--size 9 --tc 5"},
        Case{"GomocupErrorsAndControlBytes", "errors", "no network was found", "--size 9 --tc 5"},
        Case{"GomocupNoAbout", "no_about flood_at_end", "no name", "--size 9 --tc 5"},
        Case{"GomocupNeitherRestartNorAbout", "no_restart no_about", "proto=gomocup",
             "--size 9 --tc 5"},
        Case{"GomocupNoRestart", "no_restart", "proto=gomocup", "--size 9 --tc 5"},
        Case{"GomocupSuggests", "suggest", "proto=gomocup", "--size 9 --tc 5 --openings none"},
        Case{"GomocupDropsCommands", "drops report=thinking", "proto=gomocup", "--size 9 --tc 5"},
        Case{"GomocupIgnoresDepth", "", "may ignore its depth limit", "--size 9 --depth 2"}),
    CaseName);

TEST_F(Programs, ABrokenSetUpFailsTheJobAndGivesNoResult) {
  scratch_.Write("book", "3k5/9/9/9/9/9/9/9/R8/4K4 w\n");
  scratch_.WriteScript("dies", "echo libfoo.so is missing >&2; exit 127");
  for (const auto& [arguments, cause] : std::map<std::string, std::string>{
           {"./dies --depth 1", "libfoo.so is missing"},
           {"/bin/cat,proto=uci --depth 1 --startup-timeout 1s", "did not say 'uciok'"},
           {Fake("chess") + " --depth 1", "does not play xiangqi"},
           {Fake("crash from=0") + " --depth 1", "assertion failed"},
           {Fake("first_rank=1", ",ranks=0-9") + " --depth 1", "does not play xiangqi"},
           {Fake("", ",Levle=3") + " --depth 1", "did you mean 'Level'?"},
           {Fake("", ",Level=10") + " --depth 1", "from 0 to 9"},
           {Fake("", ",threads=2") + " --depth 1", "no option 'Threads'"},
           {Fake("ignore_nodes") + " --nodes 100", "does not keep to a limit by nodes"},
           {Fake("size=20") + " --game gomoku --tc 1", "unsupported size"},
           {"maxqi,proto=xboard --nodes 100", "node limit"},
           {"maxqi,proto=xboard --depth 1 --openings book", "needs openings that are moves"}}) {
    const Json job = Ask("match random --concurrency 1 " + arguments, 4);
    EXPECT_EQ(job["state"], "failed");
    EXPECT_EQ(job["games"], 0);
    EXPECT_THAT(job["error"].dump(), HasSubstr(cause));
  }
}

TEST_F(Programs, OneSlowStartDoesNotFailAJobWithALaterProtocolsError) {
  const std::string quirks = "uci_option cold_start=1500 pids=" + scratch_.Path("pids");
  const Json job =
      Ask("match random --depth 1 --games 2 --concurrency 1 " + Fake(quirks, ",Extra=true"));
  EXPECT_THAT(job["notes"].dump(), HasSubstr("proto=uci,"));
}

TEST_F(Programs, AnEngineThatForfeitsGameAfterGameStopsTheJob) {
  const Json job = Ask("match random --depth 1 --games 1000 " + Fake("crash"), 4);
  EXPECT_THAT(job["error"].dump(), HasSubstr("fake forfeited 10 games in a row"));
  EXPECT_EQ(Games().size(), 10);
  EXPECT_EQ(Ask("job resume 1", 4)["games"], 20);
}

TEST_F(Programs, AUnitThatKillsItsWorkersFailsTheJobByName) {
  const Json job = Ask("match random --depth 1 --concurrency 1 " + Fake("kill_worker"), 4);
  EXPECT_THAT(job["error"].dump(), HasSubstr("unit 0 (random against fake)"));
}

TEST_F(Programs, FiguresComeFromTheEnginesOwnReports) {
  const auto figures = [&](const std::string& arguments) {
    Json answer = Ask("analyze --movetime 1s " + arguments);
    return Json{answer["depth"], answer["score"], answer["mate"], answer["nodes"]}.dump();
  };
  const auto gomocup = [&](const std::string& report) {
    return figures("--game gomoku " + Fake("", ",arg=report=" + report));
  };
  EXPECT_EQ(figures(Fake("")), "[2,17,null,1234]");
  EXPECT_EQ(figures(Fake("mate=-2")), "[2,-29996,-4,1234]");
  EXPECT_EQ(figures(Fake("mute")), "[null,null,null,null]");
  EXPECT_EQ(gomocup("Speed 392K | Depth 18-18 | Eval +M3 | Node 83K | Time 213ms"),
            "[18,29997,3,83000]");
  EXPECT_EQ(gomocup("depth 16-20 ev -152 n 39K n/ms 280 tm 142"), "[16,-152,null,39000]");
  EXPECT_EQ(gomocup("depth=8 NPS=480k"), "[8,null,null,null]");
  const Json job = Ask("match --depth 2 --games 2 " + Fake("") +
                       " fake_engine,arg=mute,name=mute --anchor fake");
  for (const Json& standing : job["standings"]) {
    EXPECT_TRUE(standing["name"] == "mute" ? standing["nps"].is_null()
                                           : std::abs(standing["nps"].get<double>() - 61700) < 1)
        << standing;
  }
  EXPECT_THAT(Run("job show"), testing::ContainsRegex("\nmute +- +- "));
}

TEST_F(Programs, ClocksSettingsAndResetsReachTheEngine) {
  const std::string heard = scratch_.Path("heard");
  const auto hears = [&](const std::string& pairs, const std::string& flags) {
    std::filesystem::remove(heard);
    Run(fmt::format("match {} random --games 2 --max-plies 14 {}", Fake("heard=" + heard, pairs),
                    flags));
    return Must(ReadFile(heard, kMebibyte));
  };
  EXPECT_THAT(hears(",Level=3,tc=2/9+1", "--tc 5 --log-engines logs"),
              testing::AllOf(HasSubstr("setoption name Level value 3\n"), HasSubstr("ucinewgame"),
                             HasSubstr("go wtime 9000 btime 5000 winc 1000 binc 0 movestogo 2\n")));
  EXPECT_THAT(hears(",proto=ucci", "--tc 9+1"),
              HasSubstr("go time 9000 increment 1000 opptime 9000 oppincrement 1000\n"));
  const std::string gomocup =
      hears(",level=3,memory=64MB", "--rule renju --tc 9+1 --movetime 2s --opening-plies 1");
  EXPECT_THAT(gomocup, testing::StartsWith("INFO rule 4\nSTART 15\n"));
  EXPECT_THAT(gomocup,
              testing::AllOf(HasSubstr("INFO max_memory 67108864\n"), HasSubstr("INFO level 3\n"),
                             HasSubstr("RESTART\nINFO timeout_turn 2000\nINFO timeout_match 9000\n"
                                       "INFO time_left 9000\nBOARD\n"),
                             testing::ContainsRegex("BOARD\n[0-9,]*,1\n[0-9,]*,2\nDONE"),
                             testing::ContainsRegex("time_left [0-9]{5}\nTURN")));
  EXPECT_THAT(Ask("job show")["warnings"].dump(), HasSubstr("unverified"));
  std::string transcripts;
  for (const auto& file : std::filesystem::directory_iterator(scratch_.Path("logs"))) {
    transcripts += Must(ReadFile(file, kMebibyte));
  }
  EXPECT_THAT(transcripts, testing::ContainsRegex("> go wtime.*< bestmove.*> quit"));
}

TEST_F(Programs, AreReusedBetweenGamesUnlessAskedToRestart) {
  const auto starts = [&](const std::string& name, const std::string& pairs) {
    Run("match random --depth 2 --games 6 --concurrency 1 " +
        Fake("pids=" + scratch_.Path(name), pairs));
    return Command::PidsIn(scratch_.Path(name)).size();
  };
  EXPECT_EQ(starts("restarted", ",restart=on"), starts("reused", "") + 5);
}

TEST_F(Programs, ScoresAdjudicateOnlyWhenAsked) {
  const std::string match =
      "match fake_engine,arg=score={0}{1},name=a fake_engine,arg=score={1},name=b --depth 2 "
      "--games 2 --max-plies 20 --seed 1 ";
  const auto endings = [&](const char* sign, int score, const std::string& flags) {
    return Ask(fmt::format(fmt::runtime(match), sign, score) + flags)["endings"].dump();
  };
  EXPECT_EQ(endings("-", 900, ""), R"({"max_plies":2})");
  EXPECT_EQ(endings("-", 900, "--resign-score 900"), R"({"adjudicated_win":2})");
  EXPECT_EQ(Games()[0]["result"], "0-1");
  EXPECT_EQ(endings("", 900, "--resign-score 900"), R"({"max_plies":2})");
  EXPECT_EQ(endings("", 5, "--draw-score 5 --draw-moves 2 --draw-after 8"),
            R"({"adjudicated_draw":2})");
  EXPECT_EQ(Games()[0]["moves"].size(), 16);
}

TEST_F(Programs, OversubscribingATimedJobGetsAWarning) {
  Command run(scratch_,
              "taskset -c $(cut -d' ' -f39 /proc/self/stat) leitai match patterns runs --tc 9 "
              "--concurrency 2");
  EXPECT_EQ(run.Wait(), 0);
  EXPECT_THAT(run.out(), HasSubstr("2 engine threads on 1 core"));
}

TEST_F(Programs, TheCheckSaysWhatWorksAndWhatDoesNot) {
  const Json sjaak = Ask("engines check sjaakii");
  EXPECT_EQ(sjaak["letters"], "he");
  // It stops by a clock of its own, so how far it overshoots depends on the machine.
  EXPECT_THAT(sjaak["checks"].dump(),
              testing::ContainsRegex("does not keep to a limit by nodes|nodes when its limit was"));
  EXPECT_EQ(Ask("engines check pbrain-leitai")["protocol"], "gomocup");
  EXPECT_THAT(Run("engines check " + Fake("ignore_nodes mute ignore_quit")),
              testing::ContainsRegex("does not keep to a limit by nodes.*"
                                     "not reported: depth, score, nodes.*is killed"));
  EXPECT_THAT(Run("engines check " + Fake("crash"), 1), HasSubstr("assertion failed"));
}

TEST_F(Programs, TheCheckWarnsOfALateMoveAndFailsOneThatNeverComes) {
  EXPECT_THAT(Run("engines check " + Fake("delay=400 from=22")),
              testing::ContainsRegex("warning +time .*--margin.*played each side.*It can play"));
  EXPECT_THAT(Run("engines check " + Fake("hang"), 1),
              testing::ContainsRegex("failed +games +fake did not move"));
}

}  // namespace
}  // namespace leitai::test
