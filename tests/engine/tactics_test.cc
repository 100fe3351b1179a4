#include "engine/xiangqi/tactics.h"

#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/position.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

int TacticalPromise(const char* fen, const char* move, const xiangqi::TacticalMerits& merits) {
  const auto position = Must(Xiangqi()->Start(fen));
  return xiangqi::Tactics(xiangqi::Position::Of(*position).board(), merits)
      .Of(Must(position->ParseMove(move)))
      .promise;
}

TEST(XiangqiTactics, KnowExactlyWhichQuietMovesCheck) {
  int checks = 0;
  EXPECT_TRUE(rc::check([&] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    const xiangqi::Board& board = xiangqi::Position::Of(*position).board();
    const xiangqi::TacticalMerits merits;
    const xiangqi::Tactics tactics(board, merits);
    xiangqi::Moves moves;
    GenerateLegalQuietMoves(board, board.InCheck(board.turn()), moves);
    for (const Move move : moves) {
      xiangqi::Board after = board;
      after.Make(move);
      RC_ASSERT(tactics.Of(move).forces == after.InCheck(after.turn()));
      checks += tactics.Of(move).forces ? 1 : 0;
    }
  }));
  EXPECT_GT(checks, 0);
}

TEST(XiangqiTactics, SeeChecksByAPieceThatStaysPut) {
  // A screen for a cannon, a second screen gone, a horse's leg freed, and a chariot's file opened.
  EXPECT_EQ(TacticalPromise("4k4/9/9/9/9/9/9/9/4C4/2BK5 w", "c0e2", {.check = 8}), 8);
  EXPECT_EQ(TacticalPromise("4k4/4a4/9/9/9/9/9/4B4/4C4/3K5 w", "e2c0", {.check = 8}), 8);
  EXPECT_EQ(TacticalPromise("4k4/2NC5/9/9/9/9/9/9/9/3K5 w", "d8d2", {.check = 8}), 8);
  EXPECT_EQ(TacticalPromise("4k4/9/9/9/9/9/9/4B4/4R4/3K5 w", "e2c0", {.check = 8}), 8);
  EXPECT_EQ(TacticalPromise("4k4/9/9/9/9/9/9/4B4/4R4/3K5 w", "e1f1", {.check = 8}), 0);
}

TEST(XiangqiTactics, FavourEscapesAndShunAttackedPoints) {
  constexpr int kHorse = xiangqi::kExchangeValues[xiangqi::kHorse];
  // A soldier attacks the horse.
  EXPECT_EQ(TacticalPromise("4k4/9/9/9/9/2p6/2N6/9/9/3K5 w", "c3b1", {.escape = 1}), kHorse);
  // A chariot attacks it: undefended, and then defended.
  EXPECT_EQ(TacticalPromise("2r1k4/9/9/9/9/9/2N6/9/9/3K5 w", "c3b1", {.rescue = 1}), kHorse);
  EXPECT_EQ(TacticalPromise("2r1k4/9/9/9/9/9/R1N6/9/9/3K5 w", "c3b1", {.rescue = 1}), 0);
  // It steps before a soldier; and a chariot steps behind a cannon's screen, and then beside it.
  const xiangqi::TacticalMerits wary = {.blunder = 3};
  EXPECT_EQ(TacticalPromise("4k4/9/9/9/9/2p6/9/9/1N7/3K5 w", "b1c3", wary), -3 * kHorse);
  EXPECT_EQ(TacticalPromise("2c1k4/9/9/2p6/9/9/9/9/1R7/3K5 w", "b1c1", wary),
            -3 * xiangqi::kExchangeValues[xiangqi::kChariot]);
  EXPECT_EQ(TacticalPromise("2c1k4/9/9/2p6/9/9/9/9/1R7/3K5 w", "b1a1", wary), 0);
}

}  // namespace
}  // namespace leitai::test
