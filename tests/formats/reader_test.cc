#include "tests/formats/records.h"

namespace leitai::test {
namespace {

std::vector<ImportedGame> Fixture(const std::string& name) {
  return GamesInFile(SourcePath("tests/data/records/" + name));
}

TEST(PgnReader, ReadsEveryNotationAndEncodingAlike) {
  for (const auto& [name, black] : std::map<std::string, std::string>{{"gbk.pgn", "黑方"},
                                                                      {"big5.pgn", "成功"},
                                                                      {"big5-iccs.pgn", "成功"},
                                                                      {"utf16-wxf.pgn", "黑方"},
                                                                      {"san.pgn", "b"}}) {
    // Two Chinese characters are too few to tell an encoding by.
    std::vector<ImportedGame> games;
    Must(ReadRecords(SourcePath("tests/data/records/" + name),
                     {.encoding = name == "big5-iccs.pgn" ? "big5" : ""}, Collect(games)));
    ASSERT_EQ(games.size(), 1) << name;
    EXPECT_EQ(MovesIn(games[0]), "h2e2 h9g7 h0g2 i9h9");
    EXPECT_EQ(games[0].record.players[kSecond], black);
    EXPECT_EQ(games[0].record.result, Result::kFirstWins);
  }
}

TEST(PgnReader, ReadsXboardsFigures) {
  const Record record = Fixture("san.pgn").at(0).record;
  EXPECT_EQ(record.moves[0].figures.score, 25);
  EXPECT_EQ(record.moves[0].figures.depth, 6);
  EXPECT_EQ(record.moves[0].time, 1500ms);
  EXPECT_EQ(record.moves[1].figures.mate, -4);
  EXPECT_EQ(record.moves[1].time, 65s);
  EXPECT_EQ(record.detail, "Black resigns");
}

TEST(PgnReader, GivesAResultOnlyGomokuGameToTheRightPlayer) {
  const std::vector<ImportedGame> games = Fixture("results-only.pgn");
  ASSERT_EQ(games.size(), 3);
  EXPECT_THAT(games[0].record.players, ElementsAre("a", "b"));
  EXPECT_EQ(games[0].record.result, Result::kFirstWins);
  EXPECT_THAT(games[1].record.players, ElementsAre("b", "a"));
  EXPECT_EQ(games[1].record.result, Result::kSecondWins);
  EXPECT_EQ(games[2].record.result, Result::kDraw);
  EXPECT_EQ(games[2].game->type().name, "gomoku");
}

TEST(PgnReader, PassesOverAllThatIsNotTheMainLine) {
  const std::vector<ImportedGame> games = Must(
      GamesIn("A title\n% escape\n[event \"the \"Cup\" final\"][RED \"a\"]\n[Date \"1997.4.21\"]\n"
              "1.H2-E2! $1 {a (b} (1. c3c4 {)} (1. g3g4 1-0)) 1...h9g7 +- ; 2. a0a1\n"
              "0-1 visit {us\n1. 欢迎\n[Buy now]\n====[Red \"b\"]\n1. c3c4 {x}"));
  ASSERT_EQ(games.size(), 2);
  EXPECT_EQ(MovesIn(games[0]), "h2e2 h9g7");
  EXPECT_EQ(games[0].record.event, "the \"Cup\" final");
  EXPECT_EQ(games[0].record.date, "1997-04-21");
  EXPECT_EQ(games[0].record.result, Result::kSecondWins);
  EXPECT_EQ(games[0].place, "f:3");
  EXPECT_EQ(MovesIn(games[1]), "c3c4");
  EXPECT_EQ(games[1].record.result, Result::kOngoing);
}

TEST(PgnReader, TellsGamesApartWithoutTagsOrWithoutMoves) {
  EXPECT_EQ(Must(GamesIn("1. h2e2 1-0 1. c3c4 0-1\n1. b2e2 h9g7\n1. g3g4")).size(), 4);
  EXPECT_EQ(Must(GamesIn(Repeated("[White \"a\"][Black \"b\"][Result \"1-0\"]", 3))).size(), 3);
}

TEST(PgnReader, TakesNoBreakAndWideSpacesForSpaces) {
  for (const std::string space : {"\u00A0", "\u3000"}) {
    std::string text = fmt::format("[Red\u00A0\"a\"]\n{0}1.{0}", space);
    const std::string moves = Repeated("a0a1 a9a8 a1a0 a8a9", 21);
    for (const std::string_view move : Words(moves)) text.append(move).append(space);
    const Record record = OnlyGame(text + "1-0").record;
    EXPECT_EQ(record.players[kFirst], "a");
    EXPECT_EQ(record.moves.size(), 84);
  }
}

TEST(Reader, LetterCaseChangesNothing) {
  const Record record{.players = {"1", "2"},
                      .moves = {{.text = "h8", .figures = {.depth = 2}, .time = 5ms}},
                      .result = Result::kFirstWins};
  for (const char* format : {"pgn", "sgf", "psq"}) {
    const std::string text = Must(Written(format, *Gomoku("renju", "20"), record));
    for (const std::string& changed : {Upper(text), Lower(text)}) {
      const ImportedGame game = OnlyGame(changed);
      EXPECT_EQ(Must(Written("pgn", *game.game, game.record)),
                Must(Written("pgn", *game.game, OnlyGame(text).record)));
      EXPECT_EQ(game.game->Title(), "Gomoku, renju, 20x20");
    }
  }
}

TEST(PgnReader, LetsBlackStart) {
  const ImportedGame game = OnlyGame("1. ... C8=5 2. H2+3");
  EXPECT_EQ(MovesIn(game), "h7e7 h0g2");
  EXPECT_THAT(game.record.fen, HasSubstr(" b "));
}

TEST(PgnReader, PlaysOnAfterARepetitionAndKeepsTheClaimedResult) {
  const ImportedGame game = OnlyGame("1. " + Repeated("a0a1 a9a8 a1a0 a8a9", 5) + " 0-1");
  EXPECT_EQ(game.record.moves.size(), 20);
  EXPECT_EQ(game.record.result, Result::kSecondWins);
}

TEST(SgfReader, FollowsTheFirstBranchAfterTheStonesThatAreSetUp) {
  const ImportedGame game = Fixture("variations.sgf").at(0);
  EXPECT_EQ(MovesIn(game), "a1 c3 b2 d4 e5 f6");
  EXPECT_EQ(game.game->Title(), "Gomoku, renju, 19x19");
  EXPECT_THAT(game.record.players, ElementsAre("甲", "b]"));
  EXPECT_EQ(game.record.result, Result::kSecondWins);
  EXPECT_EQ(game.record.reason, kResignation);
  EXPECT_TRUE(game.record.moves[2].from_opening);
  EXPECT_EQ(game.record.moves[3].time, 15ms);
}

TEST(PsqReader, TakesTheResultFromTheBoardAndTheColoursFromTheHeader) {
  const Record record = Fixture("second-slot-starts.psq").at(0).record;
  EXPECT_THAT(record.players, ElementsAre("winner.exe", "loser.exe"));
  EXPECT_EQ(record.result, Result::kFirstWins);
  EXPECT_EQ(record.reason, "five");
  const std::string cut_short = "Piskvorky 9x9, 0:0, 0\n1,1,0\na\nb\n-1\n";
  EXPECT_EQ(OnlyGame(cut_short).record.result, Result::kOngoing);
  EXPECT_EQ(OnlyGame(cut_short + "2,Renju").record.result, Result::kFirstWins);
  EXPECT_EQ(OnlyGame(cut_short + "2,Renju").record.reason, "forfeit");
  EXPECT_EQ(OnlyGame(cut_short + "2,renju").record.result, Result::kSecondWins);
}

TEST(Reader, TheUsersRulesOverrideTheFiles) {
  EXPECT_EQ(OnlyGame("(;SZ[20]RU[8];B[aa])", {.rules = {{"rule", "renju"}}}).game->Title(),
            "Gomoku, renju, 20x20");
  EXPECT_EQ(OnlyGame("[White \"a\"] 1-0", {.game = "gomoku"}).game->type().name, "gomoku");
  EXPECT_EQ(ErrorOf(GamesIn("1. h2e2", {.game = "gomoku"})),
            "f:1: this game is xiangqi, not gomoku; use --game xiangqi");
}

TEST(Reader, AnErrorNamesTheLineTheMoveAndTheCause) {
  for (const auto& [text, error] : std::map<std::string, std::string>{
           {"[Red \"a\"]\n1. h2e2\nh9h8", "f:3: move 2: h9h8 is illegal: Black's horse cannot go"},
           {"1. h2e2 what", "f:1: move 2: 'what' is not a move"},
           {"1. h2e2 -- 2. h0g2", "f:1: move 2: '--' is not a move"},
           {"1. 炮二平五\n2. 马二进三 车９平８", "f:2: move 3: '车9平8' is written as Black's"},
           {"[Result \"1-0\"]\n1. h2e2 0-1", "f:1: the Result tag says 1-0, but the moves end in"},
           {"[Result \"2-0\"]", "f:1: the result '2-0' is not"},
           {"[Variant \"shogi\"]", "f:1: there is no game 'shogi'"},
           {"[FEN \"9 w\"]", "f:1: bad FEN"},
           {"1. h2e2 *\n2. h0g2", "f:2: move number 2 stands outside any game"},
           {"1. h2e2 {a\n[Red \"b\"]\n1. c3c4 {b} *", "f:1: the comment is not closed"},
           {"1. h2e2\n(h9g7 *\n[Red \"b\"]", "f:2: '(' is never closed"},
           {"(;B[aa]\n;B[bb])", "f:2: move 2: 'b2' is given as Black's, but White is to move"},
           {"(;B[pp])", "f:1: move 1: 'p16' is off a 15x15 board"},
           {"(;B[aa]", "f:1: '(' is never closed"},
           {"(;B[aa]));W[bb])", "f:1: a move stands outside any game"},
           {"(;GM[7])", "f:1: GM is '7'"},
           {"(;RU[16])", "f:1: gomoku's option 'rule'"},
           {"Piskvorky 9x9, 0:0, 0\n1,1,0\n1,1,0", "f:3: move 2: 'a1' is illegal: the point is"},
           {"Piskvorky 9x9, 0:0, 0\n1,1,0\nx\n2,2,0", "f:4: a move follows a line that is not"},
           {"Piskvorky 9x8, 0:0, 0", "f:1: 'Piskvorky 9x8, 0:0, 0' names no square board"},
           {"hello", "f: there is no game"},
           {"", "f: there is no game"},
           {std::string(2, '\0'), "f: this is not text"},
           {std::string("PK\3\4\0\0", 6), "f: this is a ZIP archive"}}) {
    EXPECT_THAT(ErrorOf(GamesIn(text)), testing::StartsWith(error)) << text;
  }
}

TEST(Reader, AnErrorComesFromTheEncodingThatGotFurthest) {
  // Big5 for 炮二平五, twice over with a move between.
  const std::string move = "\xAC\xB6\xA4\x47\xA5\xAD\xA4\xAD";
  EXPECT_THAT(ErrorOf(GamesIn("1. " + move + " h9g7 " + move)), HasSubstr("move 3: '炮二平五'"));
}

TEST(Reader, RefusesWhatIsBeyondItsLimits) {
  for (const std::string& text :
       {"1. h2e2 " + std::string(kMaxVariationDepth + 1, '('),
        Repeated("(;", kMaxVariationDepth + 1), "1. h2e2 " + std::string(300, 'x'),
        "1. h2e2 {" + std::string(kMaxRecordTextLength, 'x') + "}",
        "[Red \"" + std::string(kMaxRecordTextLength, 'x') + "\"]",
        "(;C[" + std::string(kMaxRecordTextLength, 'x') + "])",
        "[Red \"a\"]" + Repeated("[A \"\"]", kMaxRecordTags),
        "1. " + Repeated("a0a1 a9a8 a1a0 a8a9", 1251)}) {
    EXPECT_THAT(ErrorOf(GamesIn(text)), HasSubstr("the limit of")) << text.substr(0, 20);
  }
  const Scratch scratch;
  const std::string path = scratch.Write("large.pgn", "");
  std::filesystem::resize_file(path, kMaxRecordFileBytes + 1);
  EXPECT_THAT(ErrorOf(ReadRecords(path, {}, {})), HasSubstr("the limit of 1024 MiB"));
}

TEST(Reader, StopsAtTheVisitorsError) {
  int visits = 0;
  EXPECT_EQ(ErrorOf(ParseRecords("(;B[aa])(;B[bb])", "f", {},
                                 [&](const ImportedGame&) { return Broken("{}", ++visits); })),
            "1");
}

}  // namespace
}  // namespace leitai::test
