#include "base/text.h"
#include "coordinator/core/rules_upgrade.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/seal.h"
#include "job/games/game_results.h"
#include "job/spec/remark.h"
#include "tests/coordinator/fixtures.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

TEST(GameReport, NodesASecondAreGivenOnlyForSearchesThatAreLongEnough) {
  const auto standing = [](Duration time, bool is_builtin) {
    store::v1::EngineTally totals;
    for (int move = 0; move < 10; ++move) AddMove({.nodes = 1000}, time, totals);
    return StandingOf("a", "", totals, is_builtin);
  };
  EXPECT_NEAR(standing(20ms, false).nps(), 50'000, 1);
  EXPECT_FALSE(standing(2ms, false).has_nps());
  EXPECT_TRUE(standing(2ms, false).searches_too_short());
  EXPECT_NEAR(standing(2ms, true).nps(), 500'000, 1);
  EXPECT_FALSE(standing(std::chrono::microseconds(5), true).has_nps());
}

TEST(GameReport, OneSidedChaseLossesAreNamedWithTheEloWithoutThem) {
  v1::JobSpec spec = MatchSpec(R"(game: "xiangqi" tournament { pairs: 100 })");
  for (v1::Engine& engine : *spec.mutable_engines()) engine.mutable_builtin()->set_name("random");
  const TestJob test(spec);
  const auto count = [&](uint64_t unit, v1::GameResult second_game, const std::string& reason) {
    v1::UnitResult result;
    result.add_games()->set_result(v1::GAME_RESULT_DRAW);
    v1::GameRecord& game = *result.add_games();
    game.set_result(second_game);
    game.set_reason(reason);
    Must(test.job->Count(unit, result, false));
    v1::Job job;
    test.job->DescribeProgress(job);
    return Join(std::vector(job.warnings().begin(), job.warnings().end()), "\n");
  };
  uint64_t unit = 0;
  while (unit < 40) {
    count(unit++, v1::GAME_RESULT_FIRST_WINS, "checkmate");
    count(unit++, v1::GAME_RESULT_SECOND_WINS, "checkmate");
  }
  while (unit < 43) EXPECT_EQ(count(unit++, v1::GAME_RESULT_SECOND_WINS, "perpetual_chase"), "");
  EXPECT_THAT(count(unit, v1::GAME_RESULT_SECOND_WINS, "perpetual_chase"),
              testing::ContainsRegex("b lost 4 games to a by rulings on a chase.*rules may differ.*"
                                     "40 pairs without such a game its Elo is .0.0 ±"));

  // Progress shows a warning once for each topic, and the figures in this one keep changing.
  const auto topic = [&] {
    v1::Job job;
    test.job->DescribeProgress(job);
    return RemarkTopic(job.remarks(0));
  };
  const std::string before = topic();
  count(++unit, v1::GAME_RESULT_FIRST_WINS, "checkmate");
  EXPECT_EQ(topic(), before);
}

// A Renju game on a small board, up to where Black has only forbidden points left.
std::unique_ptr<Position> OnlyForbiddenPointsLeft(const Game& game) {
  for (Random random(1);;) {
    std::unique_ptr<Position> position = Must(game.Start(""));
    while (!position->outcome().over()) {
      std::vector<Move> moves = position->LegalMoves();
      for (const Move forbidden : position->ForbiddenMoves()) std::erase(moves, forbidden);
      if (moves.empty()) return position;
      position->Play(random.Pick(moves));
    }
    if (position->outcome().reason == "only_forbidden") return position;
  }
}

TEST(RenjuRules, BlackDrawsWithOnlyForbiddenPointsLeftAndAnOlderRecordPlaysOn) {
  const std::unique_ptr<Position> position = OnlyForbiddenPointsLeft(*Gomoku("renju", "7"));
  EXPECT_EQ(position->outcome(), (Outcome{Result::kDraw, "only_forbidden"}));
  ASSERT_EQ(position->ForbiddenMoves(), position->LegalMoves());
  Must(position->PlayText(position->MoveText(position->LegalMoves().at(0))));
  EXPECT_EQ(position->outcome().result, Result::kSecondWins);
}

TEST(RenjuRules, AJobOfTheOlderRuleTakesTheNewOneUnlessThatWouldChangeAGame) {
  const Scratch scratch;
  Store store = Must(Must(DataFolder::Open(scratch.Path("data"))).Connect());
  const auto version_after = [&](const std::string& moves) {
    StoredJob job{.spec = TestJob(MatchSpec(R"(rules { key: "rule" value: "renju" }
                                               rules { key: "size" value: "7" } openings { none {} })"))
                              .setup->spec};
    job.key = moves.size();
    job.spec.set_rules_version(1);
    Must(store.AddJob(job, {}));
    v1::UnitResult result;
    result.add_games()->set_moves(moves);
    result.mutable_games(0)->set_result(v1::GAME_RESULT_SECOND_WINS);
    Must(store.AddAttempt({.job = job.id, .result = Seal(result)}));
    Must(AdoptCurrentRules(store, job.id));
    return Must(store.FindJob(job.id)).spec.rules_version();
  };
  const std::unique_ptr<Position> position = OnlyForbiddenPointsLeft(*Gomoku("renju", "7"));
  position->Play(position->LegalMoves().at(0));
  EXPECT_EQ(version_after(position->MovesText()), 1);
  EXPECT_EQ(version_after("a1 a2"), 2);
}

}  // namespace
}  // namespace leitai::test
