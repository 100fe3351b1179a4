#include "base/text.h"
#include "job/stats/spsa.h"
#include "tests/coordinator/fixtures.h"
#include "tests/simulation/simulation.h"
#include "worker/play/selfplay.h"

namespace leitai::test {
namespace {

v1::JobSpec LoneSpec(const std::string& engine, const std::string& more) {
  v1::JobSpec spec = MatchSpec(fmt::format("engines {{ name: 'e' {} }} {}", engine, more));
  spec.mutable_engines()->DeleteSubrange(0, 2);
  return spec;
}

v1::JobSpec TuneSpec(const std::string& parameters, const std::string& more = "pairs: 300 lag: 5") {
  return LoneSpec("builtin { name: 'runs' }",
                  fmt::format("tune {{ parameters {{ {} }} {} }}", parameters, more));
}

double ValueOf(const Job& job) {
  v1::Job described;
  job.DescribeProgress(described);
  return described.tune().parameters(0).value();
}

TEST(Spsa, GainsFollowTheFormulasAndEndAtTheGivenValues) {
  const SpsaGains last(4, 0.002, 1000, 1000);
  EXPECT_DOUBLE_EQ(last.step, 4);
  EXPECT_DOUBLE_EQ(last.move, 0.002 * 4);
  const SpsaGains first(4, 0.002, 1, 1000);
  EXPECT_NEAR(first.step, 8.0364, 1e-4);
  EXPECT_NEAR(first.move, 0.016765, 1e-6);
}

TEST(Tuning, AUnitPlaysTheValuesOfItsLagHoweverFarCountingHasGotAndAcrossARestart) {
  const v1::JobSpec spec = TuneSpec("name: 'two' min: 0 max: 100000 start: 50000");
  const TestJob eager(spec);
  const TestJob late(spec);
  const v1::PairTask task = eager.job->Plan(0).pair();
  const auto count = [&](Job& job, uint64_t unit) {
    Must(job.Count(unit, PairResult(task, static_cast<int>(unit * 7 % 5)), false));
  };
  for (uint64_t unit = 0; unit < 40; ++unit) {
    const TestJob restarted(spec);
    ASSERT_TRUE(restarted.job->RestoreTotals(eager.job->SaveTotals()));
    const std::string planned = eager.job->Plan(unit).DebugString();
    EXPECT_EQ(late.job->Plan(unit).DebugString(), planned);
    EXPECT_EQ(restarted.job->Plan(unit).DebugString(), planned);
    EXPECT_EQ(ValueOf(*restarted.job), ValueOf(*eager.job));
    count(*eager.job, unit);
    if (unit >= 5) count(*late.job, unit - 5);
  }
  EXPECT_NE(ValueOf(*eager.job), 50000);
  EXPECT_EQ(eager.job->lookahead(), 6);
}

TEST(Tuning, WholeNumbersAreRoundedWithoutBiasAndStayInTheirRange) {
  const TestJob job(
      TuneSpec("name: 'two' min: 0 max: 3 start: 2.3 c_end: 0.2", "pairs: 4000 lag: 4000"));
  double sum = 0;
  for (uint64_t unit = 0; unit < 4000; ++unit) {
    const int64_t value = *ToInt(job.job->Plan(unit).pair().engine_settings(0).value());
    ASSERT_TRUE(value >= 1 && value <= 3);
    sum += value;
  }
  EXPECT_NEAR(sum / 4000, 2.3, 0.03);
}

TEST(Tuning, ASwitchIsANumberFromZeroToOne) {
  const TestJob job(LoneSpec("builtin { name: 'patterns' }",
                             "tune { parameters { name: 'priorities' min: 0 max: 1 } pairs: 99 }"));
  EXPECT_EQ(ValueOf(*job.job), 1);
  const v1::Engine changed =
      WithSettings(job.setup->spec.engines(0), job.job->Plan(0).pair().engine_settings());
  Must(ReadEngine(job.setup->game->type(), changed));
}

TEST(Tuning, AParameterThatCannotBeTunedIsRefusedByName) {
  for (const auto& [parameter, cause] : std::map<std::string, std::string>{
           {"name: 'tow' min: 0 max: 99", "no setting 'tow'"},
           {"name: 'ties' min: 0 max: 1", "only a number"},
           {"name: 'two' min: -5 max: 99", "-5"},
           {"name: 'two' min: 60 max: 99", "starts at 50"},
           {"name: 'two' min: 99 max: 0", "must rise"},
           {"name: 'two' min: 0 max: nan", "must rise"},
           {"name: 'two' min: 0 max: 99 real: true", "whole numbers"}}) {
    Submission submission{TuneSpec(parameter)};
    EXPECT_THAT(ErrorOf(CompleteSubmission(submission)),
                testing::AllOf(HasSubstr("the parameter"), HasSubstr(cause)));
  }
}

class SelfPlay : public testing::Test {
 protected:
  static v1::UnitResult Play(const TestJob& job, uint64_t unit) {
    static StallDetector stall_detector;
    const std::array players = {MakeBuiltinPlayer(job.setup->engines[0], {}),
                                MakeBuiltinPlayer(job.setup->engines[0], {})};
    return Must(PlaySelf(*job.setup, job.job->Plan(unit).selfplay(),
                         {players[0].get(), players[1].get()}, stall_detector));
  }

  static TestJob Xiangqi(const std::string& terms) {
    return TestJob(LoneSpec(
        "builtin { name: 'classic' } limits { depth: 2 }",
        "game: 'xiangqi' openings { none {} } adjudication { max_plies: 12 } selfplay { games: 9 " +
            terms + "}"));
  }
};

TEST_F(SelfPlay, NearBestMovesVaryAndNoneIsOutsideTheWindow) {
  constexpr int kWindow = 280;
  const TestJob job = Xiangqi(fmt::format("near_best_plies: 1 near_best_window: {}", kWindow));
  const auto engine = job.setup->engines[0].type->create(*job.setup->engines[0].settings);
  const auto score = [&](const std::string& moves, int depth) {
    return *engine->Think(*Must(job.setup->game->Open({.moves = moves})), {.depth = depth}, {})
                .figures.score;
  };
  std::set<std::string> firsts;
  for (uint64_t unit = 0; unit < 30; ++unit) {
    const v1::UnitResult result = Play(job, unit);
    Must(job.job->Check(unit, result));
    const std::string first = *firsts.insert(result.games(0).moves().substr(0, 4)).first;
    EXPECT_GE(-score(first, 1), score("", 2) - kWindow) << first;
  }
  EXPECT_GT(firsts.size(), 2);
  EXPECT_LT(-score("b2b6", 1), score("", 2) - kWindow) << "the window leaves out no move";
}

TEST_F(SelfPlay, AWorkerMayLengthenAnOpeningOnlyAsFarAsTheJobSays) {
  const v1::UnitResult result = Play(Xiangqi("random_plies: 3"), 0);
  EXPECT_EQ(result.games(0).opening_plies(), 3);
  Must(Xiangqi("random_plies: 3").job->Check(0, result));
  EXPECT_THAT(ErrorOf(Xiangqi("random_plies: 2").job->Check(0, result)), HasSubstr("opening"));
}

}  // namespace
}  // namespace leitai::test
