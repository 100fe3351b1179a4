// The best of many simulated engines, tournaments to a precision, and split scores.
#include <iostream>
#include <numeric>

#include "job/stats/split.h"
#include "job/submission.h"
#include "tests/coordinator/fixtures.h"
#include "tests/simulation/simulation.h"

namespace leitai::test {
namespace {

// By Box and Muller.
double NormalDraw(Random& random) {
  return std::sqrt(-2 * std::log(1 - random.Fraction())) *
         std::cos(2 * std::numbers::pi * random.Fraction());
}

std::vector<double> FieldOf(int engines, double spread, Random& random) {
  std::vector<double> elos(engines);
  for (double& elo : elos) elo = spread * NormalDraw(random);
  return elos;
}

// A fifth of the games between even engines are drawn.
int HalfPointsOfGame(double expected, Random& random) {
  const double luck = random.Fraction() - expected;
  const double drawn = 0.4 * expected * (1 - expected);
  return luck < -drawn ? 2 : luck < drawn ? 1 : 0;
}

// The engines are named by their numbers.
v1::JobSpec FieldSpec(int engines, const std::string& kind) {
  Submission submission{MatchSpec(kind)};
  const v1::Engine engine = submission.spec.engines(0);
  submission.spec.clear_engines();
  for (int i = 0; i < engines; ++i)
    (*submission.spec.add_engines() = engine).set_name(std::to_string(i));
  Must(CompleteSubmission(submission));
  return submission.spec;
}

// With `restarts`, the job is made again from its totals now and then.
v1::Job PlayField(v1::JobSpec spec, const std::vector<double>& elos, uint64_t seed,
                  bool restarts = false) {
  spec.set_seed(seed);
  Random random(seed);
  std::unique_ptr<Job> job = NewJob(spec);
  v1::UnitResult result = PairResult({}, 0);
  uint64_t unit = 0;
  for (; !job->Finished(unit); ++unit) {
    const v1::Task task = job->Plan(unit);
    const std::array players = {task.pair().engine(), task.pair().opponent()};
    for (const Side side : kSides) {
      v1::GameRecord& game = *result.mutable_games(side);
      game.set_first(players[side]);
      game.set_second(players[Other(side)]);
      constexpr std::array kResults = {v1::GAME_RESULT_SECOND_WINS, v1::GAME_RESULT_DRAW,
                                       v1::GAME_RESULT_FIRST_WINS};
      game.set_result(kResults[HalfPointsOfGame(
          ExpectedScore(elos[game.first()] - elos[game.second()]), random)]);
    }
    job->Count(unit, result, false).IgnoreError();
    if (!restarts || unit % 97 != 0) continue;
    const std::string totals = job->SaveTotals();
    job = NewJob(spec);
    EXPECT_TRUE(job->RestoreTotals(totals));
  }
  v1::Job described;
  described.set_units(unit);
  described.set_planned_units(job->planned_units());
  job->DescribeProgress(described);
  job->DescribeResults(described);
  return described;
}

constexpr const char* kBest = "best { within: 5 max_pairs: 500000 }";

struct BestOutcome {
  double right = 0;
  double games = 0;
  double covered = 0;
  double bias = 0;
};

BestOutcome SimulateBest(int runs, const std::function<std::vector<double>(Random&)>& field_of) {
  Random random(1);
  const v1::JobSpec spec = FieldSpec(static_cast<int>(field_of(random).size()), kBest);
  BestOutcome outcome;
  for (int run = 0; run < runs; ++run) {
    const std::vector<double> elos = field_of(random);
    const v1::Job job = PlayField(spec, elos, random.Next());
    const double winner = elos[std::stoi(job.best().winner())];
    const v1::Standing& standing = job.best().standings(0);
    const double error =
        standing.elo() - (winner - std::reduce(elos.begin(), elos.end()) / elos.size());
    outcome.right += winner >= std::ranges::max(elos) - 5 ? 1.0 / runs : 0;
    outcome.games += static_cast<double>(job.games()) / runs;
    outcome.covered += std::abs(error) <= standing.elo_error() ? 1.0 / runs : 0;
    outcome.bias += error / runs;
  }
  return outcome;
}

// How often the top scorer of a round robin of so many games is within 5 Elo of the best. A pairing
// has so many that its points are as good as normal.
double RoundRobinRight(double spread, double games) {
  constexpr int kRuns = 20'000;
  constexpr int kEngines = 16;
  const double each = games / (kEngines * (kEngines - 1) / 2.0);
  Random random(2);
  double right = 0;
  for (int run = 0; run < kRuns; ++run) {
    const std::vector<double> elos = FieldOf(kEngines, spread, random);
    std::vector<double> points(kEngines);
    for (int a = 0; a < kEngines; ++a) {
      for (int b = 0; b < a; ++b) {
        const double p = ExpectedScore(elos[a] - elos[b]);
        const double won = each * p + std::sqrt(each * 0.8 * p * (1 - p)) * NormalDraw(random);
        points[a] += won;
        points[b] += each - won;
      }
    }
    right += elos[std::ranges::max_element(points) - points.begin()] >= std::ranges::max(elos) - 5
                 ? 1.0 / kRuns
                 : 0;
  }
  return right;
}

void ExpectHalfTheGamesOfARoundRobin(double spread) {
  const BestOutcome ours =
      SimulateBest(1000, [&](Random& random) { return FieldOf(16, spread, random); });
  double as_well = 1.5 * ours.games;
  while (RoundRobinRight(spread, as_well) < 0.95) as_well *= 1.04;
  std::cout << fmt::format(
      "{:.1f}% right in {:.0f} games; a round robin needs {:.0f} for 95%. "
      "The interval holds in {:.1f}%, and the Elo is off by {:+.1f} on average\n",
      100 * ours.right, ours.games, as_well, 100 * ours.covered, ours.bias);
  EXPECT_GE(ours.right, 0.95);
  EXPECT_LE(ours.games, as_well / 2);
  EXPECT_GE(ours.covered, 0.93);
  EXPECT_NEAR(ours.bias, 0, 1.5);
}

TEST(Best, AmongCloseEnginesNeedsHalfTheGamesOfARoundRobin) { ExpectHalfTheGamesOfARoundRobin(10); }

TEST(Best, AmongScatteredEnginesNeedsHalfTheGamesOfARoundRobin) {
  ExpectHalfTheGamesOfARoundRobin(30);
}

TEST(Best, MostlyFindsAnEngineThatIsBarelyBetterThanAllOthers) {
  for (const auto& [engines, runs, least] : {std::tuple(2, 1000, 0.92), {16, 300, 0.85}}) {
    std::vector<double> elos(engines);
    elos.back() = 5.1;
    const BestOutcome ours = SimulateBest(runs, [&](Random&) { return elos; });
    std::cout << fmt::format("of {}: {:.1f}% of {} in {:.0f} games\n", engines, 100 * ours.right,
                             runs, ours.games);
    EXPECT_GE(ours.right, least);
  }
}

TEST(Best, HopelessEnginesLeaveAtOnceAndDoNotInflateTheWinner) {
  const std::vector<double> elos = {0, -1500, 60, -400, 0};
  const v1::BestReport report = PlayField(FieldSpec(5, kBest), elos, 1).best();
  EXPECT_EQ(report.winner(), "2");
  EXPECT_LE(report.contenders(4).last_round(), 4);
  EXPECT_EQ(report.standings(4).bound(), v1::RATING_BOUND_UPPER);
  EXPECT_EQ(report.standings(0).bound(), v1::RATING_BOUND_LOWER);

  const BestOutcome ours = SimulateBest(
      300, [](Random&) { return std::vector<double>{0, 0, 0, -50, -100, -200, -300}; });
  EXPECT_GE(ours.covered, 0.92);
  EXPECT_NEAR(ours.bias, 0, 3);
}

TEST(Best, GoesOnFromItsTotalsAsIfNothingHadHappened) {
  Random random(3);
  const std::vector<double> elos = FieldOf(7, 30, random);
  const v1::JobSpec spec = FieldSpec(7, kBest);
  EXPECT_EQ(PlayField(spec, elos, 1, true).best().standings(0).DebugString(),
            PlayField(spec, elos, 1).best().standings(0).DebugString());
}

TEST(Best, Takes256EnginesAndAtItsCapNamesThoseStillRunning) {
  Random random(4);
  const std::vector<double> elos = FieldOf(256, 100, random);
  const v1::Job capped = PlayField(FieldSpec(256, "best { within: 5 max_pairs: 7000 }"), elos, 1);
  EXPECT_EQ(capped.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_EQ(capped.best().winner(), "");
  EXPECT_THAT(capped.best().running(),
              testing::Contains(std::to_string(std::ranges::max_element(elos) - elos.begin())));
  EXPECT_LT(capped.best().running_size(), 128);
}

TEST(Precision, ATournamentEndsSoonAfterEveryIntervalIsThatNarrow) {
  const std::string kind = "tournament { pairs: 100000 precision: 15 }";
  const v1::Job many = PlayField(FieldSpec(4, kind), {0, 50, 100, 400}, 1, true);
  double widest = 0;
  for (const v1::Standing& row : many.tournament().standings())
    widest = std::max(widest, row.elo_error());
  EXPECT_THAT(widest, testing::AllOf(testing::Le(15), testing::Gt(14)));
  EXPECT_EQ(many.planned_games(), many.games());
  const v1::Job two = PlayField(FieldSpec(2, kind), {0, 50}, 1);
  EXPECT_THAT(two.tournament().pairings(0).estimate().elo_error(),
              testing::AllOf(testing::Le(15), testing::Gt(14)));
  EXPECT_THAT(
      PlayField(FieldSpec(2, "tournament { pairs: 200 precision: 15 }"), {0, 5000}, 1).warnings(),
      testing::Contains(HasSubstr("ended before every interval")));
}

struct SplitRates {
  double marked = 0;
  double first_marked = 0;
  double covered = 0;
};

// The first row's true score is `first`, and the others' is `rest`.
SplitRates SimulateSplit(int rows, int pairs, double rest, double first) {
  const int runs = rows > 100 ? 200 : 1000;
  Random random(1);
  SplitRates rates;
  for (int run = 0; run < runs; ++run) {
    std::vector<RowSums> sums(rows);
    for (int pair = 0; pair < rows * pairs; ++pair) {
      const double score = pair % rows == 0 ? first : rest;
      sums[pair % rows].Add(
          2, (HalfPointsOfGame(score, random) + HalfPointsOfGame(score, random)) / 2.0);
    }
    const std::vector<RowFinding> findings = WeighRows(sums);
    const auto holds = [&](const RowFinding& row) {
      const double score = &row == findings.data() ? first : rest;
      return row.least_score <= score && score <= row.most_score;
    };
    rates.marked += std::ranges::any_of(findings, &RowFinding::stands_out) ? 1.0 / runs : 0;
    rates.first_marked += findings[0].stands_out ? 1.0 / runs : 0;
    rates.covered += std::ranges::all_of(findings, holds) ? 1.0 / runs : 0;
  }
  return rates;
}

TEST(Split, SeldomMarksARowWhereNoneDiffers) {
  double most = 0;
  for (const auto& [rows, pairs] : {std::pair(2, 500), {2, 5}, {8, 100}, {40, 10}, {500, 1}}) {
    for (const double score : {0.5, 0.95}) {
      const SplitRates rates = SimulateSplit(rows, pairs, score, score);
      EXPECT_GE(rates.covered, 0.93) << rows << " rows of " << pairs << " at " << score;
      most = std::max(most, rates.marked);
    }
  }
  std::cout << fmt::format("at most {:.1f}% marked\n", 100 * most);
  EXPECT_LE(most, 0.05);
}

TEST(Split, MarksARowThatDiffers) {
  EXPECT_GE(SimulateSplit(8, 200, 0.5, 0.38).first_marked, 0.9);
  EXPECT_GE(SimulateSplit(40, 20, 0.5, 0.1).first_marked, 0.9);
}

}  // namespace
}  // namespace leitai::test
