// Suites of positions with known answers.
#include "engine/formats/problems.h"

#include "engine/gomoku/rules.h"
#include "tests/support/forced_wins.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

constexpr const char* kLoneChariot = "3k5/9/9/9/9/9/9/9/4K4/R8 w";

Problem OnlyProblem(const Game& game, const std::string& text) {
  const std::vector<Problem> problems = Must(ParseProblems(game, text, "suite"));
  EXPECT_EQ(problems.size(), 1) << text;
  return problems.front();
}

TEST(Problems, AnswersAreReadInAnyNotation) {
  for (const char* answer :
       {"h2e2", "H2-E2", "C2=5", "C2.5", "炮二平五", "Che2", "h2e2!", "ｈ２ｅ２"})
    EXPECT_THAT(OnlyProblem(*Xiangqi(), fmt::format("startpos bm {};", answer)).best,
                ElementsAre("h2e2"))
        << answer;
  const Problem gomoku = OnlyProblem(*Gomoku(), "h8i9 am A1, b2; BM j10");
  EXPECT_EQ(gomoku, (Problem{{.moves = "h8 i9"}, {"j10"}, {"a1", "b2"}}));
  EXPECT_EQ(OnlyProblem(*Gomoku(), "0,0, 1,1; bm j10; am a1 b2"), gomoku);
}

TEST(Problems, RanksCountFromOneIfOnlySoAreAllAnswersLegal) {
  const std::string either = fmt::format("{} bm Ra5;\n", kLoneChariot);
  EXPECT_THAT(OnlyProblem(*Xiangqi(), either).best, ElementsAre("a0a5"));
  EXPECT_THAT(Must(ParseProblems(*Xiangqi(), either + "startpos bm h3e3", "suite"))[0].best,
              ElementsAre("a0a4"));
}

TEST(Problems, OperationsComeInAnyOrderAndQuotesKeepTheirText) {
  const Problem problem =
      OnlyProblem(*Xiangqi(), fmt::format("\xEF\xBB\xBF# two\r\n\r\n{} - - c0 \"bm x; # y\"; id "
                                          "\"a; b\"; bm Rd0#; hmvc 7; # end\r\n",
                                          kLoneChariot));
  EXPECT_EQ(problem, (Problem{{fmt::format("{} - - 7 1", kLoneChariot)}, {"a0d0"}, {}, "a; b"}));
}

TEST(Problems, WhatCannotBeReadIsRefusedWithItsLine) {
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"startpos", "it has no answer"},
           {"startpos bm;", "it has no answer"},
           {"bm h2e2;", "there is no position"},
           {"startpos bm h2h8;", "bm: "},
           {"startpos am soon;", "am: 'soon' is not a move"},
           {"startpos bm h2e2; am C2=5;", "h2e2 is both"},
           {"startpos bm h2e2; id \"open", "a quotation mark"},
           {"startpos moves h2e2 h2e2 bm h9g7;", "move 2"},
           {"3k5/9 w bm a0a1;", ""},
           {"3k5/9/9/9/9/9/9/9/4K4/3R5 b bm d9e9;", "the game is already over"}}) {
    EXPECT_THAT(ErrorOf(ParseProblems(*Xiangqi(), "startpos bm h2e2;\n\n" + line, "suite")),
                HasSubstr("suite:3: " + cause))
        << line;
  }
  EXPECT_THAT(ErrorOf(ParseProblems(*Gomoku(), "h8 bm h8", "suite")), HasSubstr("suite:1: bm: "));
  EXPECT_THAT(ErrorOf(ParseProblems(*Gomoku(), "# none\n", "suite")), HasSubstr("no position"));
  EXPECT_THAT(
      ErrorOf(ParseProblems(
          *Gomoku(), Join(std::vector<std::string>(kMaxProblems + 1, "h8 bm h9"), "\n"), "suite")),
      HasSubstr("limited to 10000"));
}

TEST(Problems, AWrittenProblemReadsBack) {
  EXPECT_TRUE(rc::check([] {
    const auto game = *rc::gen::element(Xiangqi(), Gomoku("renju", "20"));
    const auto position = AnyPosition(*game, 60);
    const std::vector<Move> moves = position->LegalMoves();
    RC_PRE(moves.size() > 1U);
    const Problem problem{{.moves = position->MovesText()},
                          {position->MoveText(moves.front())},
                          {position->MoveText(moves.back())},
                          "a; # b"};
    RC_ASSERT(OnlyProblem(*game, ProblemLine(game->type(), problem, "said \"bm\"")) == problem);
  }));
}

template <typename GamePosition>
void ExpectForcedWins(const Game& game,
                      const std::function<void(const GamePosition&, Move)>& check_other) {
  const std::vector<Problem> problems = Must(ParseProblems(game, game.ForcedWins(), "own"));
  EXPECT_EQ(problems.size(), 24);
  for (const Problem& problem : problems) {
    SCOPED_TRACE(game.Title() + ": " + ProblemLine(game.type(), problem));
    const auto opened = Must(game.Open(problem.position));
    const GamePosition& position = GamePosition::Of(*opened);
    for (const Move move : position.LegalMoves()) {
      if (Solves(problem, position.MoveText(move))) {
        EXPECT_TRUE(IsProvedToWin(position, move));
      } else {
        check_other(position, move);
      }
    }
  }
}

TEST(ForcedWins, InGomokuEachAnswerWinsAndEveryOtherMoveLoses) {
  for (const auto& rule : gomoku::kRuleNames) {
    for (const char* size : {"15", "20"}) {
      ExpectForcedWins<gomoku::Position>(
          *Gomoku(std::string(rule), size), [](const auto& position, Move move) {
            EXPECT_TRUE(IsProvedToLose(position, move)) << position.MoveText(move);
          });
    }
  }
  EXPECT_THAT(Gomoku("freestyle", "9")->ForcedWins(), IsEmpty());
}

TEST(ForcedWins, InXiangqiEachAnswerMatesAndNoOtherCheckDoes) {
  ExpectForcedWins<xiangqi::Position>(*Xiangqi(), [](const auto& position, Move move) {
    EXPECT_FALSE(After(position, move).InCheck() && IsProvedToWin(position, move))
        << position.MoveText(move);
  });
}

}  // namespace
}  // namespace leitai::test
