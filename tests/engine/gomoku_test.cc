#include "engine/gomoku/classic.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

std::shared_ptr<const Game> AnyGomoku(int largest) {
  const int size = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(5, largest + 1));
  return Gomoku(*rc::gen::element<std::string>("freestyle", "standard", "renju", "caro", "caro6"),
                std::to_string(size));
}

std::string GomokuReply(std::string_view engine, const std::string& moves,
                        const SettingTexts& settings = {}, const std::string& rule = "freestyle") {
  return MoveOf(*Gomoku(), Ask(*Gomoku(rule), engine, {.moves = moves}, {.depth = 2}, settings));
}

int GomokuMinimax(gomoku::ClassicTree& tree, int depth, int ply) {
  if (tree.Verdict() != Result::kOngoing) {
    return (HalfPoints(tree.Verdict(), tree.turn()) - 1) * (kMateScore - ply);
  }
  if (depth == 0) return tree.Evaluate();
  gomoku::ClassicTree::Moves moves;
  tree.Generate(moves);
  int best = -kMateScore;
  for (const Move move : moves) {
    tree.Make(move);
    best = std::max(best, -GomokuMinimax(tree, depth - 1, ply + 1));
    tree.Undo();
  }
  return best;
}

gomoku::ClassicTree TreeOf(const Game& game, const Position& position) {
  const Settings defaults(Must(game.type().FindEngine("classic"))->settings);
  return {gomoku::Position::Of(position), gomoku::ClassicTree::Options(defaults)};
}

TEST(GomokuRules, ResultsMatchTheVectors) {
  for (const Row& row : Vectors("gomoku-results")) {
    const auto position = Must(Gomoku(row.at("rule"), row.at("size"))->Open({"", row.at("moves")}));
    EXPECT_EQ(ResultText(position->outcome().result), row.at("result")) << row.at("moves");
  }
}

TEST(GomokuRules, ForbiddenPointsMatchTheVectors) {
  for (const Row& row : Vectors("renju-forbidden")) {
    const auto position = Must(Gomoku("renju")->Open({"", row.at("moves")}));
    std::vector<std::string> points;
    for (const Move move : position->ForbiddenMoves()) points.push_back(position->MoveText(move));
    EXPECT_THAT(points, testing::UnorderedElementsAreArray(Words(row.at("forbidden"))))
        << row.at("moves");
  }
}

TEST(GomokuRules, AnOverlineDependsOnTheRule) {
  const Opening six = {"", "a1 a3 b1 b3 c1 c3 e1 e5 f1 f5 d1"};
  EXPECT_EQ(Must(Gomoku("freestyle")->Open(six))->outcome().result, Result::kFirstWins);
  EXPECT_EQ(Must(Gomoku("standard")->Open(six))->outcome().result, Result::kOngoing);
  EXPECT_EQ(Must(Gomoku("renju")->Open(six))->outcome(), LossFor(kFirst, "overline"));
}

TEST(GomokuRules, LinesReachEveryCornerAndNeverWrap) {
  const auto over = [](const std::string& moves) {
    return Must(Gomoku("standard", "22")->Open({"", moves}))->outcome().over();
  };
  EXPECT_TRUE(over("v22 a1 u21 a3 t20 a5 s19 a7 r18"));
  EXPECT_TRUE(over("a22 a1 b21 a3 c20 a5 d19 a7 e18"));
  EXPECT_TRUE(over("v1 a1 u2 a3 t3 a5 s4 a7 r5"));
  EXPECT_FALSE(over("t1 a9 u1 a3 v1 a5 a2 a7 b2"));
}

TEST(GomokuRules, BadMovesAndSizesAreExplained) {
  EXPECT_EQ(ErrorOf(Gomoku()->Open({"", "h8 p1"})), "move 2: 'p1' is off a 15x15 board");
  EXPECT_THAT(ErrorOf(Gomoku()->Open({"", "h8 H8"})), HasSubstr("taken"));
  EXPECT_THAT(ErrorOf(Gomoku()->Open({"", "a1 a3 b1 b3 c1 c3 d1 d3 e1 e3"})), HasSubstr("over"));
  EXPECT_THAT(ErrorOf(MakeGame("gomoku", {{"size", "23"}})), HasSubstr("from 5 to 22"));
}

TEST(GomokuRules, PerftCountsSequencesOfEmptyCells) {
  EXPECT_EQ(Must(Gomoku("freestyle", "5")->Start(""))->Perft(3), 25 * 24 * 23);
  EXPECT_EQ(Must(Gomoku("freestyle", "5")->Open({"", "a1 a3 b1 b3 c1 c3 d1 d3"}))->Perft(2),
            16 * 16);
}

TEST(GomokuWeights, MapsMatchTheVectors) {
  for (const Row& row : Vectors("gomoku-weights")) {
    const Thought thought =
        Ask(*Gomoku("freestyle", row.at("size")), row.at("engine"), {"", row.at("moves")});
    std::vector<std::string> cells;
    for (const auto& [point, weight] : thought.weights.value()) {
      cells.push_back(fmt::format("{}={}", gomoku::PointText(point), weight));
    }
    EXPECT_THAT(cells, testing::UnorderedElementsAreArray(Words(row.at("scores"))))
        << row.at("engine") << " " << row.at("moves");
  }
}

TEST(GomokuRules, TheWinningLineIsTheFiveAndNotAnOverlineThatCrossesIt) {
  const auto line = [](const char* rule, const std::string& last) {
    const auto position = Must(Gomoku(rule)->Open(
        {.moves = "a5 o1 b5 o3 c5 o5 e5 o7 f5 o9 d1 o11 d2 o13 d3 o15 d4 m1 " + last}));
    std::string text;
    for (const Move point : position->WinningLine()) text += position->MoveText(point);
    return text;
  };
  EXPECT_EQ(line("standard", "d5"), "d1d2d3d4d5");
  EXPECT_EQ(line("freestyle", "d5"), "a5b5c5d5e5f5");
  EXPECT_EQ(line("freestyle", "h8"), "");
}

TEST(GomokuEngines, MakeTheirOwnFiveBeforeBlockingOne) {
  for (const char* engine : {"patterns", "runs", "classic"}) {
    EXPECT_EQ(GomokuReply(engine, "a15 f3 b15 g3 c15 h3 d15 i3"), "e15") << engine;
    EXPECT_EQ(GomokuReply(engine, "f8 a1 g8 b1 h8 c1 o15 d1"), "e1") << engine;
  }
}

TEST(GomokuEngines, NeverPlayAForbiddenPointWhileAnotherIsLeft) {
  for (const Row& row : Vectors("renju-forbidden")) {
    for (const char* engine : {"patterns", "runs", "classic", "random"}) {
      EXPECT_THAT(Words(row.at("forbidden")),
                  Not(testing::Contains(GomokuReply(engine, row.at("moves"), {}, "renju"))));
    }
  }
}

TEST(GomokuPatterns, PrioritiesOutrankTheSums) {
  // With these weights, blocking the open three sums to more than the five.
  const std::string moves = "a15 f5 b15 g5 c15 h5 d15 m9";
  EXPECT_EQ(GomokuReply("patterns", moves, {{"own_four", "0"}}), "e15");
  EXPECT_EQ(GomokuReply("patterns", moves, {{"own_four", "0"}, {"priorities", "off"}}), "e5");
}

TEST(GomokuPatterns, OpensInTheCentreAndAnswersALoneStoneFromTheRowBefore) {
  EXPECT_EQ(GomokuReply("patterns", ""), "h8");
  const auto answers = [](const std::string& stone) {
    std::set<std::string> seen;
    const auto engine = MakeEngine(*Gomoku(), "patterns");
    for (uint64_t seed = 0; seed < 50; ++seed) {
      engine->NewGame(seed);
      seen.insert(MoveOf(*Gomoku(), engine->Think(*Must(Gomoku()->Open({"", stone})), {}, {})));
    }
    return seen;
  };
  EXPECT_THAT(answers("h8"), ElementsAre("g7", "h7", "i7"));
  EXPECT_THAT(answers("a1"), ElementsAre("a2", "b2"));
}

TEST(GomokuRuns, TiesGoToTheLowestRowThenLetterUnlessRandom) {
  EXPECT_EQ(GomokuReply("runs", "h8"), "g7");
  EXPECT_NE(GomokuReply("runs", "h8", {{"ties", "random"}}), "g7");
}

TEST(GomokuClassic, TheRunningEvaluationEqualsAFreshOneAndUndoRestoresIt) {
  EXPECT_TRUE(rc::check([] {
    const auto game = AnyGomoku(22);
    const auto position = AnyPosition(*game, 200);
    gomoku::ClassicTree tree = TreeOf(*game, *Must(game->Start("")));
    for (const Move move : position->moves()) tree.Make(move);
    RC_ASSERT(tree.Evaluate() == TreeOf(*game, *position).Evaluate());
    for (int ply = 0; ply < position->plies(); ++ply) tree.Undo();
    gomoku::ClassicTree::Moves moves;
    tree.Generate(moves);
    RC_ASSERT(tree.Evaluate() == 0 && moves.size() == 1U);
  }));
}

TEST(GomokuClassic, AlphaBetaEqualsMinimax) {
  EXPECT_TRUE(rc::check([] {
    const auto game = AnyGomoku(7);
    const auto position = AnyPosition(*game, 40);
    const int depth = *rc::gen::element(1, 2, 3);
    gomoku::ClassicTree tree = TreeOf(*game, *position);
    RC_ASSERT(Ask(*game, "classic", {"", position->MovesText()}, {.depth = depth})
                  .figures.score.value() == GomokuMinimax(tree, depth, 0));
  }));
}

}  // namespace
}  // namespace leitai::test
