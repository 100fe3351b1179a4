// Other people's files, and ours for other programs.
#include "base/system/text_file.h"
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class OtherFiles : public EndToEnd {
 protected:
  static std::string Sample(const std::string& name) {
    return SourcePath("tests/data/faults/" + name).string();
  }

  static Json Player(const Json& report, const std::string& name) {
    for (const Json& standing : report["standings"]) {
      if (standing["name"] == name) return standing;
    }
    return nullptr;
  }
};

TEST_F(OtherFiles, OneGameGivesAnIntervalOfHundredsOfElo) {
  EXPECT_GT(Player(Ask("stats " + Sample("few-games.pgn")), "Newcomer")["elo_error"], 300);
}

TEST_F(OtherFiles, FiguresThatWouldBeArtefactsAreNull) {
  const Json alike = Ask("stats --pentanomial 0,0,0,0,10");
  for (const char* key : {"elo", "elo_error", "nelo", "nelo_error", "los"})
    EXPECT_EQ(alike[key], nullptr) << key;
  EXPECT_GT(alike["elo_min"], 100);
}

TEST_F(OtherFiles, EqualMovesAreRepeatsOnlyIfTheyLeadToTheResult) {
  const Json report = Ask("stats " + Sample("same-moves.pgn"));
  EXPECT_EQ(report["repeats"], 0);
  EXPECT_EQ(Player(report, "Birch")["score"], 0.9);
  const std::string won =
      "(;PB[a]PW[b]RE[B+];B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])";
  EXPECT_EQ(Ask("stats " + scratch_.Write("twice.sgf", won + won))["repeats"], 1);
}

TEST_F(OtherFiles, ForfeitsCount) {
  const Json shaky = Player(Ask("stats " + Sample("forfeits") + "/*.psq"), "SHAKY.zip");
  EXPECT_EQ(shaky["score"], 0.25);
  EXPECT_EQ(shaky["forfeits"], 3);
  EXPECT_EQ(Player(Ask("stats " + Sample("termination.pgn")), "Birch")["forfeits"], 2);
}

TEST_F(OtherFiles, WhatCannotBeRatedIsNamedAndTheRestIsRated) {
  const Json bad = Ask("stats " + Sample("one-bad-game.pgn"));
  EXPECT_THAT(bad["warnings"].dump(), HasSubstr("one-bad-game.pgn:"));
  EXPECT_TRUE(Player(bad, "Ash")["elo"].is_number());
  const Json apart = Ask("stats " + Sample("outsiders.pgn"));
  EXPECT_THAT(apart["warnings"].dump(), HasSubstr("Visitor A, Visitor B"));
  EXPECT_TRUE(Player(apart, "Ash")["elo"].is_number());
  EXPECT_EQ(Player(apart, "Visitor A")["elo"], nullptr);
}

TEST_F(OtherFiles, ThousandsOfPlayersAreRated) {
  std::string games;
  for (int i = 0; i < 3000; ++i)
    games += fmt::format("[White \"p{}\"] [Black \"p{}\"] 1/2-1/2\n", i, (i + 1) % 3000);
  const Json report = Ask("stats " + scratch_.Write("ring.pgn", games));
  ASSERT_EQ(report["standings"].size(), 3000);
  for (const Json& standing : report["standings"]) ASSERT_GT(standing["elo_error"], 1000);
}

TEST_F(OtherFiles, AResultThatTheBoardContradictsIsReported) {
  const std::string path = scratch_.Write(
      "wrong.sgf", "(;PB[a]PW[b]RE[W+];B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])");
  for (const std::string command : {"stats ", "judge "})
    EXPECT_THAT(Run(command + path), HasSubstr("says 0-1, but its moves end in 1-0 five"));
}

TEST_F(OtherFiles, NamesCommentsRanksAndTagsAreReadAsTheyAreMeant) {
  EXPECT_EQ(Ask("stats " + Sample("wide-space.pgn"))["standings"].size(), 2);
  const Json commented = Ask("stats " + Sample("comments.pgn"));
  EXPECT_EQ(Player(commented, "Ash")["mean_depth"], 10);
  EXPECT_EQ(Player(commented, "Ash")["seconds_per_move"], 0.006);
  EXPECT_EQ(Player(commented, "Birch")["mean_depth"], 12);
  EXPECT_EQ(Ask("judge " + Sample("ranks-from-one.pgn"))["games"][0]["moves"],
            Json({"b2e2", "b9c7", "b0c2", "a9b9", "c3c4", "g6g5"}));
  EXPECT_EQ(Ask("openings check " + Sample("cr-in-tag.pgn"))["count"], 1);
}

TEST_F(OtherFiles, AnOpeningsCountersHold) {
  Run("match classic modern --depth 1 --games 2 --no-capture-plies 200 --draw-score 20000 "
      "--draw-moves 1 --draw-after 72 --openings " +
      Sample("counters.epd"));
  for (const Json& game : Games()) {
    EXPECT_THAT(game["fen"].get<std::string>(), testing::EndsWith(" 118 70"));
    EXPECT_EQ(game["reason"], "adjudicated_draw");
    EXPECT_EQ(game["moves"].size(), 6);
  }
}

TEST_F(OtherFiles, XiangqiIsExportedAsItsStandardSaysInAnyEncoding) {
  scratch_.Write("book", "h2e2 h9g7\n");
  Run("match classic,name=甲 modern --depth 1 --games 2 --max-plies 6 --openings book");
  const std::string pgn = Run("job export");
  EXPECT_THAT(pgn, testing::StartsWith("[Game \"Chinese Chess\"]\n"));
  EXPECT_THAT(pgn, HasSubstr("1. H2-E2 {book} H9-G7"));
  EXPECT_THAT(Run("job export --notation ucci"), HasSubstr("1. h2e2 {book} h9g7"));
  EXPECT_THAT(Run("job export --format csv"), HasSubstr("h2e2 h9g7"));
  const std::string gbk = Run("job export --notation chinese --encoding gbk");
  EXPECT_EQ(Must(Must(Transcoder::Open("GBK", "UTF-8")).Convert(gbk, true)),
            Run("job export --notation chinese"));
  EXPECT_EQ(Must(DecodeText(Run("job export --encoding utf-16"))), pgn);
  EXPECT_THAT(Run("job export --encoding latin1 --output out.pgn", 2), HasSubstr("game 1 has"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("out.pgn")));
}

}  // namespace
}  // namespace leitai::test
