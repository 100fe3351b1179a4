#include "engine/formats/csv.h"
#include "tests/formats/records.h"

namespace leitai::test {
namespace {

TEST(PgnWriter, NumbersAGameThatBlackStartsAndKeepsNamesAndCommentsText) {
  const Record record{
      .players = {"a\"]\\", "b\n"},
      .fen = "3k5/9/9/9/9/9/9/9/R8/4K4 b - - 0 1",
      .moves = {{.text = "d9d8", .from_opening = true},
                {.text = "a1a2", .figures = {.depth = 3, .score = -35}, .time = 104ms}},
      .result = Result::kFirstWins,
      .reason = "crash",
      .detail = "said } 0-1"};
  const std::string text = Must(Written("pgn", *Xiangqi(), record));
  EXPECT_THAT(text, HasSubstr(R"([Red "a\"]\\"])"));
  EXPECT_THAT(text, HasSubstr(R"([Black "b\\x0a"])"));
  EXPECT_THAT(text,
              HasSubstr("\n1... D9-D8 {book} 2. A1-A2 {-0.35/3 0.104s} {said ) 0-1} 1-0\n\n"));
}

TEST(SgfWriter, WritesPointsAsLettersAndKeepsNamesText) {
  const Record record{.players = {"a]", "b"},
                      .moves = {{.text = "a2"}, {.text = "h8", .figures = {.mate = -4}}},
                      .result = Result::kSecondWins,
                      .reason = "time_forfeit"};
  EXPECT_EQ(Must(Written("sgf", *Gomoku("standard"), record)),
            "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[standard]PB[a\\]]PW[b]RE[W+T]GC[time_forfeit]\n"
            ";B[ab]\n;W[hh]C[-M4])\n");
  EXPECT_THAT(ErrorOf(Written("sgf", *Xiangqi(), {})), HasSubstr("use PGN"));
}

TEST(PsqWriter, CountsFromOneAndKeepsNamesApartFromMoves) {
  const Record record{.players = {"1,2,3", "b"},
                      .moves = {{.text = "a2", .time = 15ms}, {.text = "h8"}},
                      .result = Result::kSecondWins};
  const std::string text = Must(Written("psq", *Gomoku("renju"), record));
  EXPECT_EQ(text, "Piskvorky 15x15, 11:11, 0\n1,2,15\n8,8,0\n\"1,2,3\"\nb\n-1\n2,renju\n");
  const ImportedGame read = OnlyGame(text);
  EXPECT_EQ(read.record.players, record.players);
  EXPECT_EQ(read.game->Title(), "Gomoku, renju, 15x15");
}

TEST(PsqWriter, KeepsADrawApartFromAGameThatIsNotOver) {
  for (const Result result : {Result::kDraw, Result::kOngoing}) {
    const Record record{.players = {"a", "b"}, .moves = {{.text = "h8"}}, .result = result};
    const ImportedGame read = OnlyGame(Must(Written("psq", *Gomoku("renju"), record)));
    EXPECT_EQ(read.record.result, result);
    EXPECT_EQ(read.game->Title(), "Gomoku, renju, 15x15");
  }
}

TEST(CsvWriter, WritesARowInWhichNothingIsAFormulaOrADate) {
  const Record record{.players = {"=1+1", "b,\"c\""},
                      .moves = {{.text = "h2e2", .from_opening = true}, {.text = "h9g7"}},
                      .result = Result::kFirstWins,
                      .reason = "crash",
                      .detail = "@x"};
  EXPECT_EQ(Must(Written("csv", *Xiangqi(), record, {.notation = "wxf"})),
            ",,,xiangqi,chase=on no_capture_plies=120 repetitions=3,'=1+1,\"b,\"\"c\"\"\","
            "first_wins,1,crash,'@x,2,1,,C2=5 H8+7\n");
  EXPECT_EQ(Split(kCsvHeader, ',').size(), 15);
  EXPECT_EQ(CsvField(" -a"), "' -a");
  EXPECT_EQ(CsvField("+a\nb"), "'+a\\x0ab");
}

TEST(Writers, SayWhatToUseForAGameThatTheyCannotHold) {
  EXPECT_THAT(ErrorOf(Written("psq", *Xiangqi(), {})), HasSubstr("use PGN"));
  for (const RecordFormat& format : RecordFormats()) {
    EXPECT_THAT(ErrorOf(format.write(*Gomoku(), {}, {.notation = "wxf"})),
                HasSubstr("leave out --notation"));
  }
  EXPECT_THAT(ErrorOf(Written("pgn", *Xiangqi(), {}, {.notation = "wfx"})), HasSubstr("wxf"));
}

Record WithEveryDetail(const Position& position) {
  Record record = RecordOf(position);
  record.event = "a \"] (; 赛";
  record.round = "3.2";
  record.date = "2024-02-29";
  record.players = {"[x] \\", "{y} \"]"};
  record.result = *rc::gen::element(Result::kFirstWins, Result::kSecondWins, Result::kDraw);
  record.reason = "illegal_move";
  record.detail = *rc::gen::element<std::string>("", "book", "said: 1-0 [Event \"x\"]");
  Random random(position.key());
  for (RecordedMove& move : record.moves) {
    move.from_opening = random.Below(8) == 0;
    if (move.from_opening) continue;
    if (random.Below(2) == 0) move.figures.depth = random.Between(0, 60);
    if (random.Below(2) == 0) move.figures.score = random.Between(-29000, 29000);
    if (random.Below(8) == 0) move.figures.SetMate(random.Between(-40, 40));
    if (random.Below(2) == 0) move.time = random.Between(0, 100'000) * 1ms;
  }
  return record;
}

void AssertRoundTrip(std::string_view format, const Game& game, const Record& record,
                     const WriteOptions& options = {}) {
  const std::string text = Must(Written(format, game, record, options));
  const std::vector<ImportedGame> games = Must(GamesIn(text + text));
  RC_ASSERT(games.size() == size_t{2});
  RC_ASSERT(games[1].game->Title() == game.Title());
  const auto heading = [](const Record& r) {
    return std::tuple(r.event, r.round, r.date, r.players, r.time_controls, r.fen,
                      static_cast<int>(r.result), r.reason, r.detail, r.moves.size());
  };
  const auto figures = [](const RecordedMove& m) {
    return std::tuple(m.text, m.from_opening, m.figures.depth, m.figures.score, m.figures.mate,
                      m.time);
  };
  const Record& read = games[1].record;
  RC_ASSERT(heading(read) == heading(record));
  RC_ASSERT(std::ranges::equal(read.moves, record.moves, {}, figures, figures));
}

TEST(Writers, XiangqiComesBackFromPgnInEveryNotation) {
  EXPECT_TRUE(rc::check([] {
    const auto game = Xiangqi({{"chase", "off"}, {"no_capture_plies", "900"}});
    Record record = WithEveryDetail(*AnyPosition(*game, 300));
    record.time_controls = {"10+0.1", *rc::gen::element<std::string>("", "10+0.1", "40/60")};
    for (const char* notation : {"iccs", "wxf", "chinese"}) {
      AssertRoundTrip("pgn", *game, record, {.notation = notation});
    }
  }));
}

TEST(Writers, GomokuComesBackFromPgnSgfAndPsq) {
  EXPECT_TRUE(rc::check([] {
    const auto game = Gomoku(*rc::gen::element("freestyle", "standard", "renju"),
                             std::to_string(*rc::gen::element(5, 15, 20, 22)));
    const auto position = AnyPosition(*game, 120);
    const Record record = WithEveryDetail(*position);
    AssertRoundTrip("pgn", *game, record);
    AssertRoundTrip("sgf", *game, record);
    RC_ASSERT(MovesIn(OnlyGame(Must(Written("psq", *game, record)))) == position->MovesText());
  }));
}

}  // namespace
}  // namespace leitai::test
