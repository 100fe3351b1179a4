#include "tests/standalone/program.h"

namespace leitai::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::EndsWith;

const std::string kMateInOne = "position fen 3k5/9/9/9/9/9/9/9/R8/4K4 w - - 0 1\n";

TEST(Uci, ListsTheEngineItsSettingsAndTheRulesWithTheArgumentsAsDefaults) {
  const std::string text =
      EngineProgram("leitai-xiangqi", {"classic", "threats=on", "repetitions=4"})
          .Ask("uci", "uciok");
  EXPECT_THAT(text, HasSubstr("option name engine type combo default classic var classic"));
  EXPECT_THAT(text, HasSubstr("option name threats type check default true\n"));
  EXPECT_THAT(text, HasSubstr("option name repetitions type spin default 4 min 2 max 10\n"));
}

TEST(Uci, ScoresAsTheBuiltInEngineDoesUnderTheSameSettings) {
  const Thought thought =
      Ask(*Xiangqi(), "classic", {.moves = "h2e2"}, {.depth = 3}, {{"cannon_value", "1500"}});
  EXPECT_THAT(EngineProgram("leitai-xiangqi", {"classic"})
                  .Ask("uci\nsetoption name Cannon_Value value 1500\n"
                       "position startpos moves h2e2\ngo depth 3",
                       "bestmove"),
              ContainsRegex(fmt::format("info depth 3 score cp {} nodes [0-9]+ time [0-9]+ nps "
                                        "[0-9]+ pv [a-i0-9 ]+\nbestmove [a-i0-9]{{4}}$",
                                        *thought.figures.score)));
}

TEST(Uci, PlaysNeuralUnlessToldOtherwise) {
  const Thought thought = Ask(*Xiangqi(), "neural", {}, {.depth = 6}, {{"hash", "1"}});
  EXPECT_THAT(EngineProgram("leitai-xiangqi")
                  .Ask("uci\nsetoption name Hash value 1\ngo depth 6", "bestmove"),
              HasSubstr(fmt::format("info depth 6 score cp {} nodes {} ", *thought.figures.score,
                                    *thought.figures.nodes)));
}

TEST(Uci, EveryLimitEndsASearch) {
  EngineProgram engine("leitai-xiangqi");
  EXPECT_THAT(engine.Ask("go nodes 5000", "bestmove"), HasSubstr(" nodes 5000 "));
  for (const char* go : {"go movetime 1", "go wtime 20 btime 99999999 winc 1", "go depth 0",
                         "go wtime -5 btime 1 movestogo 1", "go time 20 increment 1 opptime 9"}) {
    EXPECT_THAT(engine.Ask(go, "bestmove"), ContainsRegex("bestmove [a-i][0-9]")) << go;
  }
}

TEST(Uci, AnInfiniteSearchAnswersIsreadyAndKeepsItsMoveUntilStopped) {
  EngineProgram engine("leitai-xiangqi");
  EXPECT_THAT(engine.Ask(kMateInOne + "go infinite", "info depth 2"), HasSubstr("score mate 1"));
  EXPECT_EQ(engine.Ask("isready"), "readyok");
  EXPECT_THAT(engine.Ask("stop"), ContainsRegex("^bestmove a1"));
  EXPECT_THAT(engine.Ask("position startpos\ngo depth 60\nstop", "bestmove"),
              ContainsRegex("bestmove [a-i][0-9]"));
}

TEST(Uci, KnowsRepetitionsFromTheMoves) {
  // Red has checked with every move, so Black wins by returning to the same position.
  const std::string go = "position fen 3k5/R8/9/9/9/9/9/9/9/5K3 w moves " +
                         Repeated("a8a9 d9d8 a9a8 d8d9", 1) + " a8a9 d9d8 a9a8\ngo depth 1";
  EngineProgram engine("leitai-xiangqi");
  EXPECT_THAT(engine.Ask(go, "bestmove"), ContainsRegex("score mate 1.*bestmove d8d9"));
}

TEST(Uci, GivesNoMoveForAPositionThatItCouldNotRead) {
  EngineProgram engine("leitai-xiangqi");
  for (const std::string& position :
       {std::string("position startpos moves h3e3"), std::string("position fen 9/9 w"),
        std::string("position"), "position startpos moves " + std::string(100'000, 'x')}) {
    const std::string text = engine.Ask(position + "\ngo depth 1", "bestmove");
    EXPECT_THAT(text, HasSubstr("info string error: "));
    EXPECT_THAT(text, EndsWith("bestmove (none)"));
  }
  EXPECT_THAT(engine.Ask("setoption name threat value 1"), HasSubstr("did you mean 'threats'?"));
  EXPECT_THAT(engine.Ask(kMateInOne + "go depth 2", "bestmove"), HasSubstr("bestmove a1"));
}

TEST(Uci, ExitsInASearchWhenItsInputCloses) {
  EngineProgram engine("leitai-xiangqi");
  engine.Send("go depth 60");
  engine.CloseInput();
  EXPECT_EQ(engine.Ending(), "exited with status 0");
}

TEST(Uci, RefusesAnUnknownArgument) {
  EXPECT_EQ(EngineProgram("leitai-xiangqi", {"threat=on"}).Ending(), "exited with status 2");
  EXPECT_EQ(EngineProgram("leitai-xiangqi", {"random", "threats=on"}).Ending(),
            "exited with status 2");
}

TEST(Ucci, HasItsOwnWords) {
  EngineProgram engine("leitai-xiangqi");
  EXPECT_THAT(engine.Ask("ucci", "ucciok"), HasSubstr("\noption chase type check default true\n"));
  EXPECT_THAT(engine.Ask(kMateInOne + "go depth 2", "bestmove"), HasSubstr(" score 29999 "));
  EXPECT_THAT(engine.Ask("position fen 3k5/R8/9/9/9/9/9/9/9/4K4 b\ngo time 100", "nobestmove"),
              Not(HasSubstr("error")));
  EXPECT_THAT(engine.Ask("setoption engine random\nposition startpos\ngo depth 9"),
              ContainsRegex("^bestmove [a-i][0-9]"));
  EXPECT_EQ(engine.Ask("quit"), "bye");
  EXPECT_EQ(engine.Ending(), "exited with status 0");
}

}  // namespace
}  // namespace leitai::test
