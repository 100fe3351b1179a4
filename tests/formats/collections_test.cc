// Files of many games, as other programs and people leave them.
#include "base/system/text_file.h"
#include "engine/formats/book.h"
#include "tests/formats/records.h"

namespace leitai::test {
namespace {

std::vector<std::string> LinesOf(const Book& book) {
  std::vector<std::string> lines;
  for (const Opening& opening : book.openings) lines.push_back(opening.moves);
  return lines;
}

TEST(Collections, AWrongGameIsLeftOutAndItsNeighboursAreWhole) {
  const std::string pgn = "[Red \"a\"]\n\n1. h2e2 h9g7 1-0\n\n";
  const std::string sgf = "(;GM[4];B[hh];W[ii])\n";
  const std::string psq = "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9,0\n";
  for (const auto& [right, wrong] : std::vector<std::pair<std::string, std::string>>{
           {pgn, "[Red \"b\"]\n1. h2e2 h9h8 1-0\n"},
           {pgn, "[Red \"b\"]\n1. h2e2 {open h9g7\n2. h0g2 1-0\n"},
           {pgn, "[Red \"b\"]\n1. h2e2 ) h9g7 1-0\n"},
           {pgn, "[Red \"b\"]\n1. h2e2 (1. b2e2 1-0\n"},
           {pgn, "[Red \"b\n[Black \"c\"]\n1. h2e2 1-0\n"},
           {pgn, "[Red \"b\"]\n[Result \"0-1\"]\n1. h2e2 1-0\n"},
           {sgf, "(;GM[4];B[hh];W[hh])\n"},
           {sgf, "(;GM[4];B[aa];W[bb]\n"},
           {sgf, "(;GM[4];B[aa];W[bb]C[15\n"},
           {sgf, "(;GM[4];B[aa];W[b\n"},
           {psq, "Piskvorky 15x15, 0:0, 0\n8,8,0\n5,\na\nb\n"},
           {sgf, "(;GM[4];B[h](;W[aa];B[bb])(;W[cc]))\n"},
           {psq, "Piskvorky 15x15, 0:0, 0\n8,8,0\n99,9,0\n7,7,0\n"}}) {
    int left_out = 0;
    const auto games = Must(GamesIn(fmt::format("{0}{1}{0}", right, wrong),
                                    {.leave_out = [&](const absl::Status&) { ++left_out; }}));
    EXPECT_EQ(left_out, 1) << wrong;
    ASSERT_EQ(games.size(), 2) << wrong;
    for (const ImportedGame& game : games) EXPECT_EQ(game.record.moves.size(), 2) << wrong;
  }
}

TEST(Collections, JoinedFilesGiveAllTheirGamesWhateverTheirForms) {
  const std::array<std::string, 3> forms = {
      "[White \"a\u3000 b\"]\n[Black \"2048\"]\n[Rules \"size=15\"]\n\n1. h8 i9 1-0\n",
      "(;GM[4]PB[a  b]PW[2048];B[hh];W[ii])\n",
      "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9,0\na b\n2048\n-1\n"};
  for (const std::string& first : forms) {
    for (const std::string& second : forms) {
      const auto games = Must(GamesIn(fmt::format("{0}{1}{0}", first, second)));
      ASSERT_EQ(games.size(), 3) << first << second;
      for (const ImportedGame& game : games) {
        EXPECT_EQ(MovesIn(game), "h8 i9");
        EXPECT_THAT(game.record.players, ElementsAre("a b", "2048"));
      }
    }
  }
  EXPECT_EQ(Must(GamesIn(forms[2] + "0,Renju" + forms[2])).size(), 2);
}

TEST(Collections, AFileOfManyWindowsGivesEveryGameWithItsLine) {
  const std::string game =
      "[Red \"许银川\"]\r\n1. 炮二平五 {" + std::string(3000, 'x') + "} 1-0\r\n";
  std::string text;
  for (int i = 0; i < 1000; ++i) text += game;
  const auto games =
      Must(GamesIn(Must(Must(Transcoder::Open("UTF-8", "GBK")).Convert(text, true))));
  ASSERT_EQ(games.size(), 1000);
  for (const ImportedGame& read : games) ASSERT_EQ(read.record.players[kFirst], "许银川");
  EXPECT_EQ(games.back().place, "f:1999");
}

TEST(Collections, ANamedEncodingIsUsedAndAnErrorPointsToIt) {
  const std::string bare =
      Must(Must(Transcoder::Open("UTF-8", "UTF-16LE")).Convert("1. h2e2", true));
  EXPECT_THAT(ErrorOf(GamesIn(bare)), HasSubstr("--encoding"));
  EXPECT_EQ(MovesIn(OnlyGame(bare, {.encoding = "utf-16le"})), "h2e2");
  EXPECT_THAT(ErrorOf(GamesIn("1. h2e2 {\xFF}", {.encoding = "utf-8"})), HasSubstr("byte 10"));
  EXPECT_THAT(ErrorOf(GamesIn("1. h2e2", {.encoding = "klingon"})), HasSubstr("no encoding"));
}

TEST(Collections, RanksMayCountFromOneInEachGameAndBookLine) {
  const auto games = Must(GamesIn("1. h3e3 h10g8 *\n1. h2e2 h9g7 *\n1. Che3 Nhg8 *\n"));
  ASSERT_EQ(games.size(), 3);
  for (const ImportedGame& game : games) EXPECT_EQ(MovesIn(game), "h2e2 h9g7");
  EXPECT_THAT(LinesOf(Must(ParseBookFile(*Xiangqi(), "h3e3 h10g8\nc3c4\ng4g5\n", "b"))),
              ElementsAre("h2e2 h9g7", "c3c4", "g3g4"));
}

TEST(Collections, EachVariationIsAnOpening) {
  const Book pgn = Must(ParseBookFile(
      *Xiangqi(),
      "[Red \"a\"]\n1. h2e2 (1. c3c4 g6g5 (1... b7c7)) (1. g0e2) h9g7 (1... h7e7 2. h0g2) (good) *",
      "b"));
  EXPECT_THAT(LinesOf(pgn),
              ElementsAre("h2e2 h9g7", "c3c4 g6g5", "c3c4 b7c7", "g0e2", "h2e2 h7e7 h0g2"));
  EXPECT_EQ(pgn.wrong_variations, 1);
  const std::string sgf = "(;AB[aa];W[hh](;B[ii](;W[jj])(;W[kk]))(;B[gg];W[ff])(;B[ee]))";
  EXPECT_THAT(LinesOf(Must(ParseBookFile(*Gomoku(), sgf, "b"))),
              ElementsAre("a1 h8 i9 j10", "a1 h8 i9 k11", "a1 h8 g7 f6", "a1 h8 e5"));
  EXPECT_THAT(LinesOf(Must(ParseBookFile(*Gomoku(), sgf, "b", 3))),
              ElementsAre("a1 h8 i9", "a1 h8 g7", "a1 h8 e5"));
  EXPECT_EQ(MovesIn(OnlyGame(sgf)), "a1 h8 i9 j10");
}

TEST(Collections, AWinOnTheBoardOrByResignationIsNoForfeitWhateverIsSaidOfTime) {
  for (const char* game :
       {"[FEN \"3k5/9/9/9/9/9/9/9/4K4/R8 w\"]\n1. a0d0 {Red mates just on time} 1-0",
        "[Termination \"resignation, with time left\"]\n1. h2e2 1-0"})
    EXPECT_FALSE(IsForfeit(OnlyGame(game).record.reason)) << game;
}

TEST(Collections, OtherProgramsWordsForAForfeitAreKnown) {
  for (const auto& [said, reason] : std::map<std::string, std::string>{
           {"[Termination \"Time forfeit\"] 1. h2e2", "time_forfeit"},
           {"[Termination \"White win by opponent crash\"] 1. h2e2", "crash"},
           {"[Termination \"stalled connection\"] 1. h2e2", "hang"},
           {"[Termination \"adjudication\"] 1. h2e2", "adjudication"},
           {"1. h2e2 {+0.1/3} {Black loses on time}", "time_forfeit"},
           {"1. h2e2 {+0.1/3} {a crashing attack}", ""}}) {
    EXPECT_EQ(OnlyGame("[Red \"a\"] " + said + " 1-0").record.reason, reason) << said;
  }
}

}  // namespace
}  // namespace leitai::test
