#include "engine/xiangqi/notation.h"

#include "base/encoding.h"
#include "engine/xiangqi/chinese.h"
#include "engine/xiangqi/move_reader.h"
#include "engine/xiangqi/wxf.h"
#include "tests/support/games.h"

namespace leitai::xiangqi {
namespace {

using test::Must;

// The move in ICCS, or the error.
std::string Meaning(std::string_view fen, std::string_view text) {
  const auto move = MoveReader().Read(Position(Must(ParseFen(fen))), FoldToAscii(text));
  return move.ok() ? IccsText(*move) : MessageOf(move.status());
}

constexpr std::string_view kTwoChariots = "3k5/9/9/9/R8/9/9/R8/9/4K4 w";
constexpr std::string_view kThreeSoldiers = "3k5/9/2P6/2P6/2P6/9/9/9/9/4K4 w";
constexpr std::string_view kFourSoldiers = "3k5/2P6/2P6/2P6/2P6/9/9/9/9/4K4 w";
constexpr std::string_view kTwoDoubledFiles = "3k5/9/9/2P3P2/2P3P2/9/9/9/9/4K4 w";
constexpr std::string_view kBlackCannons = "3k5/9/1c7/9/9/1c7/9/9/9/4K4 b";

TEST(Notations, TellLikePiecesApart) {
  struct Case {
    std::string_view fen, iccs, wxf, chinese;
  };
  for (const auto& [fen, iccs, wxf, chinese] :
       {Case{kStartFen, "h2e2", "C2=5", "炮二平五"}, Case{kStartFen, "b0c2", "H8+7", "马八进七"},
        Case{kTwoChariots, "a5a7", "+R+2", "前车进二"},
        Case{kTwoChariots, "a2b2", "-R=8", "后车平八"},
        Case{kBlackCannons, "b4b5", "+C-1", "前炮退１"},
        Case{kThreeSoldiers, "c6d6", "27=6", "中兵平六"},
        Case{kFourSoldiers, "c6b6", "37=8", "三兵平八"},
        Case{kTwoDoubledFiles, "c5d5", "27=6", "后七平六"},
        Case{"3k5/9/9/9/9/2B6/9/9/9/2B1K4 w", "c4e2", "E7-5", "相七退五"}}) {
    const Board board = Must(ParseFen(fen)).board;
    EXPECT_EQ(WxfText(board, *ParseIccs(iccs)), wxf);
    EXPECT_EQ(ChineseText(board, *ParseIccs(iccs)), chinese);
    EXPECT_EQ(Meaning(fen, wxf), iccs);
    EXPECT_EQ(Meaning(fen, chinese), iccs);
  }
}

TEST(Notations, TakeOtherSpellings) {
  for (const char* text : {"R-=8", "r-.8", "後車平八", "俥后平8", "R2b2", "Rb2", "A2-B2"}) {
    EXPECT_EQ(Meaning(kTwoChariots, text), "a2b2") << text;
  }
  for (const char* text : {"四兵平六", "后兵七平六", "Pd=6", "-7=6", "cd5", "d5"}) {
    EXPECT_EQ(Meaning(kTwoDoubledFiles, text), "c5d5") << text;
  }
  for (const char* text : {"Che2", "che2", "CHE2", "Ch2-e2"}) {
    EXPECT_EQ(Meaning(kStartFen, text), "h2e2") << text;
  }
  EXPECT_EQ(Meaning(kBlackCannons, "C4b5"), "b4b5");
}

TEST(Notations, MayOmitFrontOrRearOnlyWhereOneMoveIsLegal) {
  EXPECT_EQ(Meaning(kTwoChariots, "车九进四"), "a5a9");
  EXPECT_EQ(Meaning(kTwoChariots, "车九进一"),
            "'车九进一' could be a2a3 or a5a6; say which piece moves");
  EXPECT_EQ(Meaning(kStartFen, "+R+1"), "'+R+1' is illegal: Red has no such move");
}

// Few files, so that like pieces often share one.
Board CrowdedBoard(Random& random) {
  Board board;
  board.Put(SquareAt(3, 0), MakePiece(kRed, kGeneral));
  board.Put(SquareAt(5, 9), MakePiece(kBlack, kGeneral));
  const Side side = random.Pick(kSides);
  const std::array<int, 3> files = {random.Between(0, 8), random.Between(0, 8), 4};
  for (const Kind kind : {kSoldier, kSoldier, kSoldier, kSoldier, kSoldier, kChariot, kChariot,
                          kHorse, kHorse, kCannon, kCannon}) {
    const int rank = kind == kSoldier ? random.Between(5, 9) : random.Between(0, 4);
    const Square square = SquareAt(random.Pick(files), RelativeRank(side, rank));
    if (board.at(square) == kNoPiece) board.Put(square, MakePiece(side, kind));
  }
  if (side == kBlack) board.PassTurn();
  return board;
}

TEST(Notations, EveryMoveOnACrowdedBoardComesBack) {
  Random random(1);
  std::set<std::string> chinese_starts;
  for (int i = 0; i < 3000; ++i) {
    const Board board = CrowdedBoard(random);
    if (board.InCheck(Other(board.turn()))) continue;
    const Position position({board});
    for (const Move move : position.LegalMoves()) {
      for (const std::string& text : {WxfText(board, move), ChineseText(board, move)}) {
        ASSERT_EQ(Must(MoveReader().Read(position, FoldToAscii(text))), move)
            << text << " in " << position.Fen();
      }
      chinese_starts.insert(ChineseText(board, move).substr(0, 6));
    }
  }
  EXPECT_THAT(chinese_starts, testing::IsSupersetOf({"中兵", "四卒", "前五", "中５", "后马"}));
}

}  // namespace
}  // namespace leitai::xiangqi
