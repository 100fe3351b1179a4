#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "engine/game/game.h"
#include "engine/game/types.h"
#include "engine/registry.h"
#include "job/games/imported_games.h"
#include "job/games/replay.h"
#include "job/spec/remark.h"
#include "job/spec/submission.h"
#include "job/stats/elo.h"
#include "job/submission.h"
#include "tests/coordinator/fixtures.h"

namespace leitai::test {
namespace {

const std::string kThirdEngine = R"(engines { name: "c" builtin { name: "random" } })";

TEST(Tournament, AUnitDoesNotDependOnTheJobsLength) {
  const TestJob brief(MatchSpec(kThirdEngine));
  const TestJob lengthy(MatchSpec(kThirdEngine + "tournament { pairs: 9000 }"));
  for (uint64_t unit = 0; unit < brief.job->planned_units(); ++unit) {
    EXPECT_EQ(brief.job->Plan(unit).DebugString(), lengthy.job->Plan(unit).DebugString());
  }
}

TEST(Tournament, AllPairingsOfARoundShareAnOpening) {
  const TestJob test(MatchSpec(kThirdEngine));
  EXPECT_EQ(test.job->planned_units(), 12);
  EXPECT_EQ(test.job->UnitText(5), "unit 5 (b against c)");
  EXPECT_EQ(test.job->Plan(3).pair().opening_seed(), test.job->Plan(5).pair().opening_seed());
  EXPECT_NE(test.job->Plan(2).pair().opening_seed(), test.job->Plan(3).pair().opening_seed());
  EXPECT_EQ(TestJob(MatchSpec(kThirdEngine + "tournament { gauntlet: true }")).job->planned_units(),
            8);
}

TEST(Tournament, ABookIsShuffledAndDrawnWithoutReplacementAndThenTurned) {
  std::vector<Opening> book;
  for (int row = 1; row <= 7; ++row) book.push_back({.moves = fmt::format("B{}", row)});
  const auto first_rounds = [&](const std::string& options, int rounds) {
    const TestJob test(MatchSpec("openings { book { " + options + " } }"), book);
    std::vector<std::string> openings;
    openings.reserve(rounds);
    for (int unit = 0; unit < rounds; ++unit)
      openings.push_back(test.job->Plan(unit).pair().opening().moves());
    return openings;
  };
  EXPECT_THAT(first_rounds("sequential: true symmetries: true", 8),
              ElementsAre("b1", "b2", "b3", "b4", "b5", "b6", "b7", "n1"));
  EXPECT_NE(first_rounds("", 7), first_rounds("sequential: true", 7));
  EXPECT_THAT(first_rounds("", 7),
              testing::UnorderedElementsAreArray(first_rounds("sequential: true", 7)));
}

TEST(Submission, WhatCouldNotBePlayedIsRefused) {
  const auto error = [](const std::string& more, const std::vector<Opening>& book = {}) {
    Submission submission{MatchSpec(more), book};
    return ErrorOf(CompleteSubmission(submission));
  };
  EXPECT_THAT(error(R"(engines { name: "c" builtin { name: "classic" } })"),
              HasSubstr("c has no limit"));
  EXPECT_THAT(error(R"(engines { name: "a" builtin { name: "runs" } })"),
              HasSubstr("two engines are named"));
  EXPECT_THAT(error(R"(engines { name: "a\nb" builtin { name: "runs" } })"), HasSubstr("control"));
  EXPECT_THAT(error(R"(tournament { anchor: "z" })"), HasSubstr("anchor"));
  EXPECT_THAT(error("adjudication { max_plies: 5 }"), HasSubstr("nothing to play"));
  EXPECT_THAT(error("timing { margin { seconds: -1 } }"), HasSubstr("the margin"));
  EXPECT_THAT(error("openings { book {} }"), HasSubstr("its openings"));
  EXPECT_THAT(error("openings { book {} }", {{"", "a1"}, {"", "A1"}}),
              HasSubstr("2 is a duplicate"));
  EXPECT_THAT(error("openings { book {} }", {{"", "z9"}}), HasSubstr("opening 1: move 1"));
}

TEST(Submission, StoresEveryDefaultAndPinsItsEngines) {
  Submission submission{MatchSpec()};
  submission.spec.clear_seed();
  Must(CompleteSubmission(submission));
  const v1::JobSpec& spec = submission.spec;
  EXPECT_TRUE(spec.has_seed());
  EXPECT_EQ(spec.rules().at("size"), "15");
  EXPECT_EQ(spec.openings().generated().plies(), 5);
  EXPECT_THAT(spec.engines(1).DebugString(), HasSubstr("100000"));
  EXPECT_NE(spec.engines(0).builtin().signature(), spec.engines(1).builtin().signature());
}

TEST(Replay, RefusesARecordThatWasTamperedWith) {
  const TestJob test(MatchSpec());
  const v1::UnitResult honest = test.Play(0);
  Must(test.job->Check(0, honest));
  EXPECT_THAT(ErrorOf(test.job->Check(1, honest)), Not(IsEmpty()));
  const auto error = [&](const std::function<void(v1::GameRecord&)>& tamper) {
    v1::UnitResult result = honest;
    tamper(*result.mutable_games(1));
    return ErrorOf(test.job->Check(0, result));
  };
  const auto drop_last_move = [](v1::GameRecord& game) {
    game.mutable_moves()->resize(game.moves().rfind(' '));
    v1::MoveFigures figures;
    figures.mutable_nanos()->Resize(game.figures().nanos_size() - 1, 1);
    *game.mutable_figures() = figures;
  };
  EXPECT_THAT(error([](auto& game) { game.set_result(v1::GameResult(game.result() % 3 + 1)); }),
              HasSubstr("claims"));
  EXPECT_THAT(error([](auto& game) { game.set_reason("crash"); }), HasSubstr("claims"));
  EXPECT_THAT(error(drop_last_move), HasSubstr("its moves give *"));
  EXPECT_THAT(error([&](auto& game) { drop_last_move(game), game.set_reason("time_forfeit"); }),
              HasSubstr("claims"));
  EXPECT_THAT(error([](auto& game) { game.set_first(0); }), HasSubstr("wrong players"));
  EXPECT_THAT(error([](auto& game) { *game.mutable_moves() += " a1"; }), HasSubstr("more moves"));
  EXPECT_THAT(error([](auto& game) { game.mutable_moves()->back() = 'x'; }),
              HasSubstr("not a point"));
  EXPECT_THAT(error([](auto& game) { game.mutable_figures()->set_nodes(0, -5); }),
              HasSubstr("figures"));
  EXPECT_THAT(error([](auto& game) { game.mutable_figures()->add_depths(1); }),
              HasSubstr("figures"));
}

TEST(Tournament, TotalsSurviveSavingAndLeaveRepeatsOutOfScores) {
  const TestJob test(MatchSpec());
  for (uint64_t unit = 0; unit < 4; ++unit) Must(test.job->Count(unit, test.Play(unit), unit == 3));
  const TestJob restored(MatchSpec());
  ASSERT_TRUE(restored.job->RestoreTotals(test.job->SaveTotals()));
  EXPECT_FALSE(TestJob(MatchSpec(kThirdEngine)).job->RestoreTotals(test.job->SaveTotals()));
  v1::Job job;
  job.set_units(4);
  restored.job->DescribeProgress(job);
  restored.job->DescribeResults(job);
  const v1::Score& score = job.tournament().pairings(0).score();
  EXPECT_EQ(job.games(), 8);
  EXPECT_EQ(score.wins() + score.draws() + score.losses(), 6);
  EXPECT_THAT(job.warnings(), ElementsAre(HasSubstr("1 of 4 pairs were repeats")));
}

TEST(ImportedGames, ArePairedByOpeningWhateverTheirOrder) {
  const auto gomoku = Must(MakeGame("gomoku"));
  ImportedGames games;
  const auto add = [&](const char* first, const char* second, const char* opening, Result result) {
    Must(games.Add(*gomoku,
                   {.players = {first, second}, .moves = {{opening, true}}, .result = result},
                   {result}));
  };
  add("a", "b", "a1", Result::kFirstWins);
  add("a", "b", "b1", Result::kDraw);
  add("b", "a", "b1", Result::kFirstWins);
  add("b", "a", "a1", Result::kSecondWins);
  add("a", "b", "a1", Result::kFirstWins);
  add("b", "a", "a1", Result::kSecondWins);
  add("a", "b", "c1", Result::kDraw);
  add("a", "b", "d1", Result::kOngoing);
  std::vector<v1::Remark> remarks;
  const v1::Pairing pairing = Must(games.Report(remarks)).pairings(0);
  std::vector<std::string> warnings(remarks.size());
  std::ranges::transform(remarks, warnings.begin(), RemarkText);
  EXPECT_THAT(pairing.pentanomial(), ElementsAre(0, 1, 0, 0, 1));
  EXPECT_NEAR(ExpectedScore(pairing.estimate().elo()), 3.0 / 5, 1e-3);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("lack of a result"), HasSubstr("return game"),
                                    HasSubstr("1 repeat")));
}

}  // namespace
}  // namespace leitai::test
