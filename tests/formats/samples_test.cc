#include "engine/formats/book.h"
#include "tests/formats/records.h"

namespace leitai::test {
namespace {

TEST(Samples, EveryRecordIsReadAsGamesAndAsABook) {
  SKIP_WITHOUT_SAMPLES();
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SamplePath(""))) {
    const std::string extension = entry.path().extension();
    if (extension != ".pgn" && extension != ".sgf" && extension != ".psq") continue;
    ++files;
    const std::vector<ImportedGame> games = GamesInFile(entry.path());
    for (const ImportedGame& game : games) EXPECT_GE(game.record.moves.size(), 2) << game.place;
    const Book book = Must(ReadBook(*games.at(0).game, entry.path(), 2));
    EXPECT_GE(std::ssize(book.openings) + book.duplicates, std::ssize(games)) << entry.path();
  }
  EXPECT_GE(files, 16);
}

TEST(Samples, ThreeNotationsGiveTheSameGamesButForOnePly) {
  SKIP_WITHOUT_SAMPLES();
  std::vector<ImportedGame> iccs = GamesInFile(SamplePath("xiangqi/iccs-utf8-multigame.pgn"));
  EXPECT_EQ(std::exchange(iccs.at(1).record.moves.at(70).text, "e3e4"), "e5e6");
  for (const std::string name : {"chinese-utf8", "wxf-fullwidth-utf8"}) {
    const auto other = GamesInFile(SamplePath("xiangqi/" + name + "-multigame.pgn"));
    ASSERT_EQ(other.size(), iccs.size());
    for (size_t i = 0; i < iccs.size(); ++i) EXPECT_EQ(MovesIn(other[i]), MovesIn(iccs[i]));
  }
}

TEST(Samples, NamesAndResultsAreAsWritten) {
  SKIP_WITHOUT_SAMPLES();
  const auto first = [](const char* name) { return GamesInFile(SamplePath(name)).at(0).record; };
  EXPECT_THAT(first("xiangqi/chinese-big5-backslash-trail-byte.pgn").event, HasSubstr("許銀川"));
  EXPECT_THAT(first("xiangqi/chinese-big5-quote-in-tag.pgn").event, HasSubstr("\"銀荔杯\""));
  EXPECT_EQ(first("xiangqi/chinese-gbk-comments-handicap.pgn").players[kFirst], "许银川");
  EXPECT_EQ(first("xiangqi/xboard-san-engine-game.pgn").moves.back().figures.mate, 1);
  const Record psq = first("gomoku/gomocup2023-fastgame-0_0_1_2.psq");
  EXPECT_EQ(psq.result, Result::kSecondWins);
  EXPECT_EQ(psq.players[kSecond], "RAPFI23.zip");
}

TEST(Samples, XqfIsNamed) {
  SKIP_WITHOUT_SAMPLES();
  EXPECT_THAT(ErrorOf(ReadRecords(SamplePath("xiangqi/binary-game.xqf"), {}, {})),
              HasSubstr("XQF"));
}

}  // namespace
}  // namespace leitai::test
