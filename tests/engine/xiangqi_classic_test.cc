#include "engine/xiangqi/evaluation.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/position.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

int XiangqiMinimax(xiangqi::Board board, int depth, int ply,
                   const xiangqi::ClassicWeights& weights) {
  if (depth == 0) return EvaluateClassic(board, weights);
  xiangqi::Moves moves;
  GenerateLegalMoves(board, moves);
  int best = ply - kMateScore;
  for (const Move move : moves) {
    const xiangqi::Piece captured = board.Make(move);
    best = std::max(best, -XiangqiMinimax(board, depth - 1, ply + 1, weights));
    board.Undo(move, captured);
  }
  return best;
}

std::string AnySwitch() { return *rc::gen::arbitrary<bool>() ? "on" : "off"; }

TEST(XiangqiClassic, ScoresMatchTheVectors) {
  for (const Row& row : Vectors("xiangqi-classic")) {
    const Limits limits{.depth = std::stoi(row.at("depth"))};
    EXPECT_EQ(Ask(*Xiangqi(), "classic", {row.at("fen")}, limits).figures.score,
              std::stoi(row.at("score")))
        << row.at("fen") << " depth " << row.at("depth");
  }
}

TEST(XiangqiClassic, ThreatsMatchTheVectors) {
  for (const Row& row : Vectors("xiangqi-threats")) {
    EXPECT_EQ(Ask(*Xiangqi(), "classic", {row.at("fen")}, {.depth = 0}, {{"threats", "on"}})
                  .figures.score,
              std::stoi(row.at("score")))
        << row.at("fen");
  }
}

TEST(XiangqiClassic, AlphaBetaEqualsMinimaxUnderAnyOrdering) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 150);
    const SettingTexts settings = {{"mobility", AnySwitch()},
                                   {"threats", AnySwitch()},
                                   {"history", AnySwitch()},
                                   {"captures_first", AnySwitch()}};
    const xiangqi::ClassicWeights weights{.mobility = settings.at("mobility") == "on",
                                          .threats = settings.at("threats") == "on"};
    const int depth = *rc::gen::element(1, 2, 3);
    Limits limits{.depth = depth};
    if (*rc::gen::arbitrary<bool>()) limits.nodes = 1'000'000'000;
    RC_ASSERT(
        Ask(*Xiangqi(), "classic", {position->Fen()}, limits, settings).figures.score.value() ==
        XiangqiMinimax(xiangqi::Position::Of(*position).board(), depth, 0, weights));
  }));
}

TEST(XiangqiClassic, EachOrderingSavesNodes) {
  const auto nodes = [](const char* captures, const char* history) {
    return Ask(*Xiangqi(), "classic", {}, {.depth = 4},
               {{"captures_first", captures}, {"history", history}})
        .figures.nodes;
  };
  EXPECT_LT(nodes("on", "off"), nodes("off", "off"));
  EXPECT_LT(nodes("on", "on"), nodes("on", "off"));
}

TEST(XiangqiClassic, PieceValuesAreSettings) {
  const SettingTexts settings = {{"mobility", "off"}, {"chariot_value", "777"}};
  EXPECT_EQ(Ask(*Xiangqi(), "classic", {"3k5/9/9/9/9/9/9/9/R8/4K4 b"}, {.depth = 0}, settings)
                .figures.score,
            -777);
}

TEST(XiangqiClassic, ReportsAMateInPlies) {
  const Thought thought = Ask(*Xiangqi(), "classic", {"3k5/9/9/9/9/9/9/9/1R7/4K4 w"}, {.depth = 2});
  EXPECT_EQ(thought.figures.mate, 1);
  EXPECT_EQ(thought.figures.score, kMateScore - 1);
}

TEST(XiangqiClassic, KnowsThatThePerpetualCheckerLoses) {
  const Opening opening = {"3k5/R8/9/9/9/9/9/9/9/5K3 w", "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8"};
  const Thought thought = Ask(*Xiangqi(), "classic", opening, {.depth = 1});
  EXPECT_EQ(MoveOf(*Xiangqi(), thought), "d8d9");
  EXPECT_EQ(thought.figures.mate, 1);
}

TEST(XiangqiClassic, StopsExactlyAtANodeLimitWithALegalLine) {
  const Thought thought = Ask(*Xiangqi(), "classic", {}, {.nodes = 5000});
  EXPECT_EQ(thought.figures.nodes, 5000);
  const auto position = Must(Xiangqi()->Start(""));
  ASSERT_THAT(thought.pv, Not(IsEmpty()));
  for (const Move move : thought.pv) Must(position->PlayText(position->MoveText(move)));
}

TEST(XiangqiClassic, MovesUnderTheSmallestLimits) {
  for (const Limits& limits : {Limits{.nodes = 1}, Limits{.move_time = Duration(1)},
                               Limits{.clock = Clock({.base = 1ms})}}) {
    EXPECT_TRUE(Ask(*Xiangqi(), "classic", {}, limits).move.has_value());
  }
}

TEST(XiangqiClassic, StopsWhenAsked) {
  const std::atomic<bool> stop = true;
  const Thought thought = MakeEngine(*Xiangqi(), "classic")
                              ->Think(*Must(Xiangqi()->Start("")), {.depth = 40}, {.stop = &stop});
  EXPECT_LT(thought.figures.nodes, 10'000);
}

}  // namespace
}  // namespace leitai::test
