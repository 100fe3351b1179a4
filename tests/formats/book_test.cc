#include "engine/formats/book.h"

#include "tests/support/games.h"

namespace leitai::test {
namespace {

constexpr std::string_view kEnding = "3k5/9/9/9/9/9/9/9/R8/4K4";

TEST(Book, ReadsEveryFormOfAXiangqiLineAndCountsDuplicates) {
  const Book book = Must(ParseBook(*Xiangqi(),
                                   fmt::format("# comment\n\n"
                                               "{0} w\n"
                                               "{0} w - - bm a1d1; id \"one\";\n"
                                               "{0} b - - 4 9; c0 \"x\"\n"
                                               "position fen {0} w - - 0 1 moves a1a2\n"
                                               "go depth 3\n"
                                               "'h2e2 h9g7',\n"
                                               "1. H2-E2 H9-G7 * // the same\n"
                                               "position startpos moves b2e2",
                                               kEnding),
                                   "b"));
  const std::string fen = std::string(kEnding) + " w - - 0 1";
  EXPECT_THAT(book.openings,
              ElementsAre(Opening{fen, ""}, Opening{std::string(kEnding) + " b - - 4 9", ""},
                          Opening{fen, "a1a2"}, Opening{"", "h2e2 h9g7"}, Opening{"", "b2e2"}));
  EXPECT_EQ(book.duplicates, 2);
}

TEST(Book, SkipsDecidedOpenings) {
  const Book book = Must(ParseBook(*Xiangqi(), "h2e2\n3k5/R8/9/9/9/9/9/9/9/4K4 b\n", "b"));
  EXPECT_EQ(book.openings.size(), 1);
  EXPECT_EQ(book.decided, 1);
  EXPECT_EQ(book.first_decided_line, 2);
}

TEST(Book, CutsMoveListsBeforeLookingForDuplicates) {
  const Book book = Must(ParseBook(*Xiangqi(), "h2e2 h9g7 h0g2\nh2e2 h9g7 b0c2\nb2e2", "b", 2));
  EXPECT_THAT(book.openings, ElementsAre(Opening{"", "h2e2 h9g7"}, Opening{"", "b2e2"}));
}

TEST(Book, ReadsGomokuOffsetsAndPointsAlike) {
  const Book book = Must(
      ParseBook(*Gomoku("freestyle", "20"), "0,0, -1,2\nk11j13\nK11 J13\n０，０， −１，２\n", "b"));
  EXPECT_THAT(book.openings, ElementsAre(Opening{"", "k11 j13"}));
  EXPECT_EQ(book.duplicates, 3);
}

TEST(Book, AnErrorNamesTheLineAndTheCause) {
  EXPECT_EQ(ErrorOf(ParseBook(*Gomoku(), "0,0\n\n0,0, 1,1, 8,-9\n", "book.txt")),
            "book.txt:3: move 3 (8,-9) is off a 15x15 board; this book needs --size 20");
  EXPECT_THAT(ErrorOf(ParseBook(*Gomoku(), "0,0, 1", "b")), HasSubstr("b:1: move 2 has only one"));
  EXPECT_THAT(ErrorOf(ParseBook(*Gomoku(), "h8h8", "b")), HasSubstr("taken"));
  EXPECT_THAT(ErrorOf(ParseBook(*Xiangqi(), "h2e2\nh2e3", "b")), HasSubstr("b:2: move 1: h2e3"));
  EXPECT_THAT(ErrorOf(ParseBook(*Xiangqi(), "3k5/9 w", "b")), HasSubstr("b:1: bad FEN"));
  EXPECT_THAT(ErrorOf(ParseBook(*Xiangqi(), std::string(70'000, 'x'), "b")), HasSubstr("64 KiB"));
}

TEST(Book, TheAdvisedSizeFitsEveryLine) {
  EXPECT_THAT(ErrorOf(ParseBook(*Gomoku(), "8,0\n10,0\n", "b")), HasSubstr("needs --size 21"));
  EXPECT_THAT(ErrorOf(ParseBook(*Gomoku("freestyle", "9"), "6,0", "b")), HasSubstr("--size 15"));
  EXPECT_THAT(ErrorOf(ParseBook(*Gomoku(), "50,0", "b")), Not(HasSubstr("--size")));
}

TEST(Book, TakesTheGamesOfARecordFile) {
  const Book pgn = Must(ParseBookFile(
      *Xiangqi(), "[Red \"a\"]\n1. 炮二平五 马８进７ 2. 马二进三 *\n[Red \"b\"]\n1. C2=5 H8+7 *",
      "b", 2));
  EXPECT_THAT(pgn.openings, ElementsAre(Opening{"", "h2e2 h9g7"}));
  EXPECT_EQ(pgn.duplicates, 1);
  EXPECT_THAT(Must(ParseBookFile(*Gomoku("renju", "20"), "(;B[tt];W[aa])", "b")).openings,
              ElementsAre(Opening{"", "t20 a1"}));
  EXPECT_THAT(Must(ParseBookFile(*Gomoku(), "Piskvorky 15x15, 0:0, 0\n8,8,0\n", "b")).openings,
              ElementsAre(Opening{"", "h8"}));
}

TEST(Book, AWrappedGameWithoutTagsIsOneOpening) {
  EXPECT_THAT(Must(ParseBookFile(*Xiangqi(), "1. h2e2 h9g7\n2. h0g2\n1. c3c4", "b")).openings,
              ElementsAre(Opening{"", "h2e2 h9g7 h0g2"}, Opening{"", "c3c4"}));
}

TEST(Book, RefusesRecordsThatAreNoOpeningsForThisGame) {
  EXPECT_EQ(ErrorOf(ParseBookFile(*Gomoku(), "(;SZ[20];B[hh])", "b")),
            "b:1: the game is on a 20x20 board; this book needs --size 20");
  EXPECT_THAT(ErrorOf(ParseBookFile(*Xiangqi(), "(;B[hh])", "b")), HasSubstr("--game gomoku"));
  EXPECT_THAT(ErrorOf(ParseBookFile(*Xiangqi(), "[Red \"a\"] 1-0", "b")), HasSubstr("neither"));
  EXPECT_THAT(ErrorOf(ParseBookFile(*Xiangqi(), std::string("XQ\n\0\1", 5), "b")),
              HasSubstr("XQF"));
}

TEST(Book, ReadsRealBooks) {
  SKIP_WITHOUT_SAMPLES();
  const Book fairy = Must(ReadBook(*Xiangqi(), SamplePath("xiangqi/book-fairy-xiangqi.epd")));
  EXPECT_EQ(fairy.openings.size(), 575);
  EXPECT_EQ(fairy.duplicates, 25);
  for (const char* name : {"xiangqi/book-move-lines.txt", "xiangqi/positions-ucci-batch.txt"}) {
    EXPECT_THAT(Must(ReadBook(*Xiangqi(), SamplePath(name))).openings, Not(IsEmpty()));
  }
  for (const auto& [name, count] :
       std::map<std::string, size_t>{{"piskvork-openings.txt", 41},
                                     {"gomocupjudge-openings_20.txt", 6},
                                     {"offset_freestyle_20x20.txt", 4},
                                     {"pos_freestyle_20x20.txt", 4}}) {
    EXPECT_EQ(
        Must(ReadBook(*Gomoku("freestyle", "20"), SamplePath("gomoku/" + name))).openings.size(),
        count);
  }
}

}  // namespace
}  // namespace leitai::test
