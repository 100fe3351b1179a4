#include "tests/standalone/program.h"

namespace leitai::test {
namespace {

// The answer that follows any search report.
std::string Reply(EngineProgram& engine, const std::string& lines) {
  std::string line = engine.Ask(lines);
  while (line.starts_with("MESSAGE")) line = engine.Line();
  return line;
}

// We are Black, and 4,0 would make six in a row.
const std::string kOverlineBoard =
    "BOARD\n0,0,1\n1,0,1\n2,0,1\n3,0,1\n5,0,1\n9,9,2\n11,9,2\n13,9,2\n9,12,2\n12,13,2\nDONE";

TEST(Gomocup, PlaysAndReportsItsSearch) {
  EngineProgram engine("pbrain-leitai", {"classic"});
  EXPECT_THAT(engine.Ask("ABOUT\r"), HasSubstr("name=\"Leitai classic\""));
  EXPECT_EQ(engine.Ask("START 20\r"), "OK");
  EXPECT_THAT(engine.Ask("INFO max_memory 1\nINFO thread_num 1\nINFO max_depth 2\nBEGIN"),
              testing::MatchesRegex("MESSAGE depth 2 ev -?[0-9]+ n [0-9]+ tm [0-9]+"));
  EXPECT_EQ(engine.Line(), "10,10");
  EXPECT_EQ(engine.Ask("TURN 10,10"), "ERROR 10,10 is taken");
  EXPECT_EQ(engine.Ask("TAKEBACK 10,10"), "OK");
  EXPECT_EQ(engine.Ask("PLAY 3,4"), "3,4");
  EXPECT_EQ(engine.Ask("RESTART"), "OK");
  EXPECT_THAT(engine.Ask("INFO max_depth 0\nINFO max_node 500\nturn 3,4"), HasSubstr(" n 500 "));
  engine.Send("END");
  EXPECT_EQ(engine.Ending(), "exited with status 0");
}

TEST(Gomocup, PlaysNeuralUnlessToldOtherwise) {
  EngineProgram engine("pbrain-leitai");
  EXPECT_THAT(engine.Ask("ABOUT"), HasSubstr("name=\"Leitai neural\""));
}

TEST(Gomocup, FollowsTheRule) {
  EngineProgram engine("pbrain-leitai");
  EXPECT_EQ(engine.Ask("START 15\nINFO max_depth 1"), "OK");
  EXPECT_THAT(engine.Ask("INFO rule 0\n" + kOverlineBoard), HasSubstr("ev +M1"));
  EXPECT_EQ(engine.Line(), "4,0");
  EXPECT_THAT(engine.Ask("INFO rule 1\n" + kOverlineBoard), Not(HasSubstr("ev +M1")));
  engine.Line();
  EXPECT_NE(Reply(engine, "INFO rule 4\n" + kOverlineBoard), "4,0");
  EXPECT_THAT(Reply(engine, "INFO rule 16\n" + kOverlineBoard), testing::StartsWith("ERROR"));
}

TEST(Gomocup, TakesARenjuBoardWhoseLastListedStoneWouldBeAFoulAsTheLastMove) {
  EngineProgram engine("pbrain-leitai");
  EXPECT_EQ(engine.Ask("START 15\nINFO max_depth 1\nINFO rule 4"), "OK");
  EXPECT_THAT(
      Reply(engine, "BOARD\n8,7,2\n0,0,1\n9,7,2\n0,2,1\n7,8,2\n0,4,1\n7,9,2\n0,6,1\n7,7,2\nDONE"),
      testing::MatchesRegex("[0-9]+,[0-9]+"));
}

TEST(Gomocup, EveryClockEndsASearch) {
  for (const std::string limit : {"timeout_turn 0", "timeout_match 50", "time_left -1",
                                  "time_left 2147483647\nINFO timeout_turn 5"}) {
    EngineProgram engine("pbrain-leitai");
    EXPECT_EQ(engine.Ask("START 15\nINFO max_depth 60\nINFO " + limit), "OK");
    EXPECT_THAT(Reply(engine, "TURN 7,7"), testing::MatchesRegex("[0-9]+,[0-9]+"));
  }
}

TEST(Gomocup, TakesTheEngineAndItsSettingsFromArgumentsAndInfo) {
  EngineProgram engine("pbrain-leitai", {"patterns"});
  EXPECT_THAT(engine.Ask("ABOUT"), HasSubstr("Leitai patterns"));
  EXPECT_EQ(engine.Ask("START 15\nINFO reach 1\nINFO engine classic\nINFO max_depth 1"), "OK");
  // The root, and the eight points around the stone.
  EXPECT_THAT(engine.Ask("TURN 7,7"), HasSubstr(" n 9 "));
  engine.Line();
  EXPECT_THAT(engine.Ask("INFO reach 9\nTURN 0,0"), HasSubstr("ERROR reach: '9' is not"));
}

TEST(Gomocup, AnswersBadInputWithAnErrorAndGoesOn) {
  EngineProgram engine("pbrain-leitai");
  for (const char* lines : {"BEGIN", "RESTART", "START 4", "START 23", "RECTSTART 9,8", "START"}) {
    EXPECT_THAT(engine.Ask(lines), testing::StartsWith("ERROR")) << lines;
  }
  EXPECT_EQ(engine.Ask("START 5"), "OK");
  for (const char* lines : {"TURN 5,0", "TURN ,", "TAKEBACK 1,1", "BOARD\n1,1,1\nDONE",
                            "BOARD\n1,1,1\n1,1,2\nDONE", "BOARD\n1,1,3\nDONE"}) {
    EXPECT_THAT(engine.Ask(lines), testing::StartsWith("ERROR")) << lines;
  }
  EXPECT_THAT(engine.Ask("\x01what"), testing::StartsWith("UNKNOWN"));
  EXPECT_EQ(Reply(engine, "INFO max_depth 1\nBOARD\nDONE"), "2,2");
}

TEST(Gomocup, ExitsInASearchWhenItsInputCloses) {
  EngineProgram engine("pbrain-leitai");
  engine.Send("START 15\nINFO max_depth 60\nTURN 7,7");
  engine.CloseInput();
  EXPECT_EQ(engine.Ending(), "exited with status 0");
}

}  // namespace
}  // namespace leitai::test
