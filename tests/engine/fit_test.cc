#include <cmath>

#include "engine/fit/fitter.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

// Evaluations x + 0 y, where the truth is 1.5 x - 2 y, at a slope of 0.01.
fit::Samples SamplesOfAKnownModel() {
  Random random(1);
  fit::Samples samples;
  for (int i = 0; i < 2000; ++i) {
    const auto x = static_cast<float>(random.Between(-200, 200));
    const auto y = static_cast<float>(random.Between(-50, 50));
    samples.push_back({x, 1 / (1 + std::exp(-0.01F * (1.5F * x - 2 * y))), {{0, x}, {1, y}}});
  }
  return samples;
}

TEST(Regression, FindsKnownWeightsWithinTheirBounds) {
  const auto fitted = [](double lowest, double prior) {
    const std::array<fit::Unknown, 3> unknowns = {{{-9, 9}, {lowest, 9}, {-9, 9}}};
    return FitChanges(SamplesOfAKnownModel(), 0.01, unknowns, prior);
  };
  using ::testing::DoubleNear;
  EXPECT_THAT(fitted(-9, 0), ElementsAre(DoubleNear(0.5, 0.01), DoubleNear(-2, 0.01), 0));
  EXPECT_THAT(fitted(-1, 0), ElementsAre(DoubleNear(0.5, 0.1), -1, 0));
  EXPECT_THAT(fitted(-9, 1e6), ElementsAre(DoubleNear(0, 0.01), DoubleNear(0, 0.01), 0));
}

TEST(Regression, FindsTheSlopeUnlessTheEvaluationPointsTheWrongWay) {
  EXPECT_NEAR(fit::FitSlope({{100, 0.75}, {-100, 0.25}}).value(), std::log(3) / 100, 1e-5);
  EXPECT_EQ(fit::FitSlope({{100, 0.25}, {-100, 0.75}}), std::nullopt);
}

TEST(LinearForms, PredictTheEvaluationUnderOtherWeights) {
  EXPECT_TRUE(rc::check([] {
    const auto game = *rc::gen::arbitrary<bool>() ? Xiangqi() : Gomoku("renju");
    const auto position = AnyPosition(*game, 60);
    Random random(position->key());
    for (const EngineType& type : game->type().engines) {
      if (!type.linearize) continue;
      SettingTexts changed;
      if (type.network != nullptr) changed["network"] = "untrained";
      for (const SettingSpec& spec : type.settings) {
        if (spec.term.empty()) continue;
        changed[spec.name] = spec.Text(std::min(spec.initial + random.Between(0, 3), spec.max));
      }
      const LinearForm form = type.linearize(Settings(type.settings))(*position);
      const int score =
          *MakeEngine(*game, type.name, changed)->Think(*position, {.depth = 0}, {}).figures.score;
      if (!form.quiet) continue;
      RC_ASSERT(std::abs(form.At(Must(Settings::Resolve(type.settings, changed, ""))) - score) < 4);
    }
  }));
}

TEST(QuietPositions, HaveNoCheckCaptureOrFour) {
  const auto quiet = [](const Game& game, const Opening& opening, std::string_view best) {
    const auto position = Must(game.Open(opening));
    return position->IsQuiet(Must(position->ParseMove(best)));
  };
  EXPECT_TRUE(quiet(*Xiangqi(), {}, "h2e2"));
  EXPECT_FALSE(quiet(*Xiangqi(), {}, "h2h9"));
  EXPECT_FALSE(quiet(*Xiangqi(), {"3k5/9/9/9/9/9/9/9/3R5/5K3 b"}, "d9e9"));
  EXPECT_TRUE(quiet(*Gomoku(), {"", "a1 a3 b1 b3 c1 c3"}, "d1"));
  EXPECT_FALSE(quiet(*Gomoku(), {"", "a1 a3 b1 b3 c1 c3 e1"}, "d1"));
}

class FitterTest : public testing::Test {
 protected:
  absl::StatusOr<fit::Fitter> Create(const fit::Options& options) const {
    return fit::Fitter::Create(*type_, Settings(type_->settings), options);
  }

  // Two quiet positions a game. A chariot more wins 9 games in 10, and a horse more only 6.
  fit::Report FitOdds(const fit::Options& options, std::optional<int> score = {},
                      int first_game = 0) const {
    fit::Fitter fitter = Must(Create(options));
    for (int i = 0; i < 400; ++i) {
      const int game = (first_game + i) % 400;
      const bool chariot = game % 2 == 0;
      const auto position =
          Must(game_->Start(chariot ? "3k5/9/9/9/9/9/9/9/9/R4K3 w" : "3k5/9/9/9/9/9/9/9/9/N4K3 w"));
      const std::array<fit::PlayedMove, 2> moves = {
          {{Must(position->ParseMove("f0f1")), score},
           {Must(Must(game_->Start("3k5/9/9/9/9/9/9/9/9/5K3 b"))->ParseMove("d9d8")), score}}};
      fitter.AddGame(game, *position, moves,
                     WinFor(game / 2 % 10 < (chariot ? 9 : 6) ? kFirst : kSecond));
    }
    return Must(std::move(fitter).Fit());
  }

  std::shared_ptr<const Game> game_ = Xiangqi();
  const EngineType* type_ = Must(game_->type().FindEngine("classic"));
};

TEST_F(FitterTest, MovesTheNamedWeightsTowardTheResultsAndHoldsOutWholeGames) {
  const fit::Report report =
      FitOdds({.only = {"Chariot_value", "horse_value"}, .held_out_share = 0.25, .prior = 10});
  EXPECT_EQ(report.changed.size(), 2);
  EXPECT_GT(std::stoi(report.changed.at("chariot_value")), 600);
  EXPECT_LT(std::stoi(report.changed.at("horse_value")), 250);
  EXPECT_LT(report.training.after, report.training.before);
  EXPECT_LT(report.held_out.value().after, report.held_out->before);
  EXPECT_NEAR(report.held_out->games, 100, 30);
  EXPECT_EQ(report.held_out->positions, 2 * report.held_out->games);
  EXPECT_EQ(report.training.games + report.held_out->games, 400);
}

TEST_F(FitterTest, TheSeedDecidesWhatIsHeldOut) {
  EXPECT_EQ(FitOdds({.seed = 1}).training.after, FitOdds({.seed = 1}).training.after);
  EXPECT_NE(FitOdds({.seed = 1}).training.after, FitOdds({.seed = 2}).training.after);
}

// In an evolution, the games that an earlier fit learnt from come again in another order.
TEST_F(FitterTest, TheOrderOfTheGamesDoesNotDecideWhatIsHeldOut) {
  const fit::Loss first = FitOdds({}).held_out.value();
  const fit::Loss later = FitOdds({}, {}, 137).held_out.value();
  EXPECT_EQ(later.games, first.games);
  EXPECT_NEAR(later.before, first.before, 1e-6);
}

TEST_F(FitterTest, ScoresCanStandInForResults) {
  const fit::Report report = FitOdds({.only = {"chariot_value"}, .prior = 0, .score_share = 1}, 0);
  EXPECT_EQ(report.changed.at("chariot_value"), "0");
  // With no decay, the result is all that is left of the scores.
  EXPECT_EQ(FitOdds({.score_share = 1, .score_decay = 1}, 0).changed, FitOdds({}).changed);
}

TEST_F(FitterTest, StopsAtItsCap) {
  const fit::Report report = FitOdds({.held_out_share = 0, .max_positions = 101});
  EXPECT_EQ(report.training.positions, 101);
  EXPECT_FALSE(report.held_out.has_value());
}

TEST_F(FitterTest, SaysWhatItCannotFit) {
  EXPECT_THAT(ErrorOf(Create({.only = {"horse_valu"}})), HasSubstr("did you mean 'horse_value'?"));
  EXPECT_THAT(ErrorOf(Create({.only = {"history"}})), HasSubstr("no weight 'history'"));
  EXPECT_THAT(ErrorOf(Create({.held_out_share = 1})), HasSubstr("held out"));
  EXPECT_THAT(ErrorOf(Must(Create({})).Fit()), HasSubstr("no quiet position"));
  type_ = Must(game_->type().FindEngine("random"));
  EXPECT_EQ(ErrorOf(Create({})), "random has no evaluation to fit");
}

}  // namespace
}  // namespace leitai::test
