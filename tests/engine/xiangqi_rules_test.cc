#include <rapidcheck.h>

#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/position.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

Outcome JudgeXiangqi(const std::string& fen, const std::string& moves,
                     const SettingTexts& rules = {}) {
  return Must(Xiangqi(rules)->Open({fen, moves}))->outcome();
}

TEST(XiangqiMoves, PerftMatchesTheVectors) {
  for (const Row& row : Vectors("xiangqi-perft")) {
    EXPECT_EQ(Must(Xiangqi()->Start(row.at("fen")))->Perft(std::stoi(row.at("depth"))),
              std::stoull(row.at("nodes")))
        << row.at("fen") << " depth " << row.at("depth");
  }
}

TEST(XiangqiMoves, UndoRestoresTheBoard) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    const xiangqi::Board before = xiangqi::Position::Of(*position).board();
    xiangqi::Board board = before;
    for (const Move move : position->LegalMoves()) {
      const xiangqi::Piece captured = board.Make(move);
      RC_ASSERT(board.key() != before.key());
      board.Undo(move, captured);
      RC_ASSERT(board == before);
    }
  }));
}

TEST(XiangqiMoves, TheGeneratorAgreesWithTryingEveryPairOfSquares) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    std::vector<Move> tried;
    for (int pair = 0; pair < 90 * 90; ++pair) {
      const Move move = MakeMove(xiangqi::Square(pair / 90), xiangqi::Square(pair % 90));
      if (IsLegal(xiangqi::Position::Of(*position).board(), move)) tried.push_back(move);
    }
    RC_ASSERT(std::ranges::is_permutation(tried, position->LegalMoves()));
  }));
}

TEST(XiangqiMoves, AreTakenFromARecordJustAsInAnyGame) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    for (const Move move : position->LegalMoves()) {
      std::string text = position->MoveText(move) + " a0a1";
      const auto place = *rc::gen::inRange<size_t>(0, text.size());
      text.replace(
          place, *rc::gen::inRange(0, 6),
          *rc::gen::element("", " ", "-", "`", "a", "i", "j", "H", "/", "0", "9", ":", "10"));
      std::string_view rest = text;
      std::string_view expected_rest = text;
      RC_ASSERT(position->TakeMove(rest) == position->leitai::Position::TakeMove(expected_rest));
      RC_ASSERT(rest == expected_rest);
    }
  }));
}

TEST(XiangqiMoves, AnIllegalMoveIsExplained) {
  const auto error = [](const Opening& opening) { return ErrorOf(Xiangqi()->Open(opening)); };
  EXPECT_EQ(error({"", "h2e2 e2e6"}),
            "move 2: e2e6 is illegal: that is Red's cannon, and Black is to move");
  EXPECT_THAT(error({"", "b0d1"}), HasSubstr("Red's horse cannot go there"));
  EXPECT_THAT(error({"", "e5e6"}), HasSubstr("no piece on e5"));
  EXPECT_THAT(error({"", "h3h10"}), HasSubstr("ranks 0-9"));
  EXPECT_THAT(error({"4k4/9/9/9/4N4/9/9/9/9/4K4 w", "e5d7"}), HasSubstr("general exposed"));
}

TEST(XiangqiFen, RoundTrips) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    const auto again = Must(Xiangqi()->Start(position->Fen()));
    RC_ASSERT(again->Fen() == position->Fen());
    RC_ASSERT(xiangqi::Position::Of(*again).board() == xiangqi::Position::Of(*position).board());
  }));
}

TEST(XiangqiFen, ReadsOtherSpellingsAndShortForms) {
  EXPECT_EQ(Must(Xiangqi()->Start("rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR r"))
                ->Fen(),
            xiangqi::kStartFen);
}

TEST(XiangqiFen, RefusesImpossibleBoardsWithTheCause) {
  for (const auto& [fen, cause] : std::map<std::string, std::string>{
           {"3k5/9/9 w", "3 ranks"},
           {"3k6/9/9/9/9/9/9/9/9/4K4 w", "10 points"},
           {"3k5/9/9/9/9/9/9/9/9/4Q4 w", "'Q'"},
           {"3k5/9/9/9/9/9/9/9/9/9 w", "Red has no general"},
           {"3k5/9/9/9/9/9/9/9/9/K8 w", "Red's general cannot stand on a0"},
           {"3k5/9/9/9/9/9/1P7/9/9/4K4 w", "soldier cannot stand on b3"},
           {"3k5/9/9/9/9/9/9/9/9/RRR1K4 w", "Red has 3 chariots"},
           {"4k4/9/9/9/9/9/9/9/9/4K4 w", "generals face"},
           {"3k5/9/9/9/9/9/9/9/9/3RK4 w", "Black is in check with Red to move"},
           {"3k5/9/9/9/9/9/9/9/9/4K4", "side to move is missing"},
           {"3k5/9/9/9/9/9/9/9/9/4K4 w - - x 1", "'x'"}}) {
    EXPECT_THAT(ErrorOf(Xiangqi()->Start(fen)), HasSubstr(cause));
  }
}

TEST(XiangqiRules, ASideWithNoMoveLosesInCheckOrNot) {
  EXPECT_EQ(JudgeXiangqi("R3k4/R8/9/9/9/9/9/9/9/3K5 b", ""), LossFor(kSecond, "checkmate"));
  EXPECT_EQ(JudgeXiangqi("3k5/R8/9/9/9/9/9/9/9/4K4 b", ""), LossFor(kSecond, "stalemate"));
}

TEST(XiangqiRules, ABoardWithNoAttackerIsDrawn) {
  EXPECT_EQ(JudgeXiangqi("3k5/9/9/9/9/9/9/9/4p4/4KA3 w", "f0e1").reason, "no_attackers");
}

TEST(XiangqiRules, TheThirdOccurrenceDrawsAndNotTheSecond) {
  const std::string cycle = "b0c2 b9c7 c2b0 c7b9";
  EXPECT_FALSE(JudgeXiangqi("", cycle).over());
  EXPECT_EQ(JudgeXiangqi("", Repeated(cycle, 2)), (Outcome{Result::kDraw, "repetition"}));
  EXPECT_FALSE(JudgeXiangqi("", Repeated(cycle, 2), {{"repetitions", "4"}}).over());
  EXPECT_TRUE(JudgeXiangqi("", Repeated(cycle, 3), {{"repetitions", "4"}}).over());
}

TEST(XiangqiRules, PerpetualCheckLoses) {
  EXPECT_EQ(JudgeXiangqi("3k5/R8/9/9/9/9/9/9/9/5K3 w", Repeated("a8a9 d9d8 a9a8 d8d9", 2)),
            LossFor(kFirst, "perpetual_check"));
}

TEST(XiangqiRules, ChaseRulingsCanBeTurnedOff) {
  const std::string fen = "3k5/9/9/c8/9/9/1R7/9/9/5K3 w";
  const std::string moves = Repeated("b3a3 a6b6 a3b3 b6a6", 2);
  EXPECT_EQ(JudgeXiangqi(fen, moves), LossFor(kFirst, "perpetual_chase"));
  EXPECT_EQ(JudgeXiangqi(fen, moves, {{"chase", "off"}}).reason, "repetition");
}

void ExpectRulings(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    EXPECT_EQ(ResultText(JudgeXiangqi(row.at("fen"), row.at("moves")).result), row.at("result"))
        << row.at("fen") << " moves " << row.at("moves");
  }
}

TEST(XiangqiRules, RepetitionsMatchTheVectors) { ExpectRulings(Vectors("xiangqi-repetition")); }

TEST(XiangqiRules, RepetitionsMatchPublishedRulings) {
  SKIP_WITHOUT_SAMPLES();
  ExpectRulings(ReadTable(SamplePath("xiangqi/repetition-published.tsv")));
}

TEST(XiangqiRules, OnlyACaptureResetsTheQuietCountAndMateBeatsIt) {
  const std::string fen = "3k5/9/9/9/p8/P8/9/9/1R7/4K4 w - - 119 80";
  EXPECT_EQ(JudgeXiangqi("3k5/9/9/9/9/P8/9/9/1R7/4K4 w - - 119 80", "a4a5").reason, "no_capture");
  EXPECT_FALSE(JudgeXiangqi(fen, "a4a5").over());
  EXPECT_EQ(JudgeXiangqi(fen, "b1d1").reason, "checkmate");
}

TEST(XiangqiRules, ChecksBeyondTenAndTheirRepliesAreNotCounted) {
  const auto position = Must(Xiangqi()->Open(
      {"3k5/R8/9/9/9/9/9/9/9/5K3 w", Repeated("a8a9 d9d8 a9a8 d8d9", 7) + " a8a7"}));
  EXPECT_EQ(xiangqi::Position::Of(*position).Current().quiet_plies, 21);
}

}  // namespace
}  // namespace leitai::test
