// The fits that go over games many times: of a network, and of the order of moves.
#include "engine/fit/examples.h"
#include "engine/fit/network_trainer.h"
#include "engine/fit/order_fitter.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

// Games of `modern` against itself.
fit::GameSet SelfPlayed(const Game& game, int count, const fit::Options& options,
                        const SettingTexts& settings = {}) {
  fit::GameSet games(game, options);
  const auto engine = MakeEngine(game, "modern", settings);
  for (int number = 0; number < count; ++number) {
    Random random(number);
    const auto position = game.ProposeOpening(random, 4);
    const auto opening = Must(game.Open({.moves = position->MovesText()}));
    std::vector<fit::PlayedMove> moves;
    engine->NewGame(number);
    while (!position->outcome().over()) {
      const Thought thought = engine->Think(*position, {.depth = 2}, {});
      moves.push_back({*thought.move, thought.figures.score});
      position->Play(*thought.move);
    }
    games.AddGame(number, *opening, moves, position->outcome().result);
  }
  return games;
}

class NetworkTraining : public testing::Test {
 protected:
  // The start, with Red's soldiers as these two ranks have them.
  static std::string Soldiers(std::string_view ranks, std::string_view black = "rnbakabnr") {
    return fmt::format("{}/9/1c5c1/p1p1p1p1p/9/{}/1C5C1/9/RNBAKABNR w", black, ranks);
  }

  // Red wins with two pieces more, as the evaluation expects. It also wins with its edge soldier
  // ahead, and loses with the next one ahead.
  fit::GameSet SoldierGames(const fit::Options& options) const {
    fit::GameSet games(*game_, options);
    const std::array kinds = {std::pair(Soldiers("9/P1P1P1P1P", "2bakabnr"), kFirst),
                              std::pair(Soldiers("P8/2P1P1P1P"), kFirst),
                              std::pair(Soldiers("2P6/P3P1P1P"), kSecond)};
    for (int number = 0; number < 600; ++number) {
      const auto& [fen, winner] = kinds[number % 3];
      std::vector<fit::PlayedMove> played;
      for (const auto end = Must(game_->Open({fen, "e0e1 e9e8"})); const Move move : end->moves())
        played.push_back({move});
      games.AddGame(number, *Must(game_->Start(fen)), played, WinFor(winner));
    }
    return games;
  }

  absl::StatusOr<fit::Report> Train(const fit::GameSet& games, const fit::Resources& resources = {},
                                    const std::optional<network::Network>& start = {}) const {
    return fit::TrainNetwork(type_.network(), Settings(type_.settings), start, games, resources);
  }

  int Evaluation(const fit::Report& report, const std::string& fen) const {
    Settings settings = Must(Settings::Resolve(type_.settings, {{"network", "new"}}, ""));
    settings.set_file_content(std::make_shared<const std::string>(report.network));
    return *type_.create(settings)->Think(*Must(game_->Start(fen)), {.depth = 0}, {}).figures.score;
  }

  const std::shared_ptr<const Game> game_ = Xiangqi();
  const EngineType& type_ = *Must(game_->type().FindEngine("neural"));
  const fit::Options long_enough_{.epochs = 100, .learning_rate = 0.003, .width = 32};
};

TEST_F(NetworkTraining, LearnsWhatTheEvaluationMissesOnAnyNumberOfThreads) {
  for (const int threads : {1, 3}) {
    const fit::Report report = Must(Train(SoldierGames(long_enough_), {threads}));
    EXPECT_LT(report.held_out.value().after, report.held_out->before / 2);
    EXPECT_EQ(report.training.games + report.held_out->games, 600);
    EXPECT_EQ(report.training.positions, 2 * report.training.games);
    const auto lead = [&](const char* ranks) { return Evaluation(report, Soldiers(ranks)); };
    EXPECT_GT(lead("P8/2P1P1P1P"), lead("2P6/P3P1P1P") + 200);
    // It has seen the mirror images too.
    EXPECT_GT(lead("8P/P1P1P1P2"), lead("6P2/P1P1P3P") + 200);
  }
}

TEST_F(NetworkTraining, RepeatsItselfAndGoesOnFromItsStart) {
  const fit::Report first = Must(Train(SoldierGames(long_enough_), {2}));
  EXPECT_TRUE(Must(Train(SoldierGames(long_enough_), {2})).network == first.network);
  const network::Network start = Must(network::Network::Parse(type_.network(), first.network));
  const fit::Report second = Must(Train(SoldierGames({.epochs = 1}), {}, start));
  EXPECT_NEAR(second.held_out.value().before, first.held_out.value().after, 1e-6);
  EXPECT_EQ(second.network.size(), first.network.size());
  EXPECT_THAT(ErrorOf(Train(SoldierGames(long_enough_), {}, start)),
              HasSubstr("network=untrained"));
}

TEST_F(NetworkTraining, StopsWhenToldAndSaysWhatItCannotDo) {
  const std::atomic<bool> stop = true;
  EXPECT_TRUE(absl::IsCancelled(Train(SoldierGames({.epochs = 1000}), {2, &stop}).status()));
  EXPECT_THAT(ErrorOf(Train(fit::GameSet(*game_, {}))), HasSubstr("no quiet position"));
  EXPECT_THAT(ErrorOf(Train(SoldierGames({.width = 48}))), HasSubstr("one of 64, 32, 128"));
  EXPECT_THAT(ErrorOf(Train(SoldierGames({.only = {"tempo_mover_mg"}}))),
              HasSubstr("trained whole"));
  const fit::GameSet capped = SoldierGames({.held_out_share = 0, .max_positions = 100});
  EXPECT_TRUE(capped.full());
  EXPECT_EQ(capped.training().size(), 50);
}

TEST(Targets, AreAMeanOfLaterScoresAndThenTheResult) {
  const auto game = Gomoku();
  const EngineType& type = *Must(game->type().FindEngine("neural"));
  fit::GameSet games(*game, {.held_out_share = 0, .score_share = 1, .score_decay = 0.5});
  const auto whole = Must(game->Open({.moves = "h8 a1 c7 m2"}));
  // White moves first, and scores 3 to 1 for itself. Black gives no score, and then White is level.
  const std::vector<fit::PlayedMove> moves = {
      {whole->moves()[1], 100}, {whole->moves()[2]}, {whole->moves()[3], 0}};
  games.AddGame(1, *Must(game->Open({.moves = "h8"})), moves, Result::kFirstWins);
  std::vector<std::pair<float, float>> seen;
  fit::Example example;
  fit::ExampleMaker(games, type.network().encoder(Settings(type.settings)), std::log(3) / 100)
      .Make(games.training().front(), 1, 0, example,
            [&] { seen.emplace_back(example.target, example.result); });
  using ::testing::FloatEq;
  using ::testing::Pair;
  EXPECT_THAT(seen,
              ElementsAre(Pair(FloatEq(0.5), 0), Pair(FloatEq(0.75), 1), Pair(FloatEq(0.25), 0)));
}

TEST(OrderFit, FindsOutAWeightThatIsFarWrong) {
  const auto game = Gomoku("renju", "11");
  const EngineType& type = *Must(game->type().FindEngine("modern"));
  const fit::GameSet games = SelfPlayed(*game, 100, {.held_out_share = 0.2, .prior = 1});
  const Settings wrong = Must(Settings::Resolve(type.settings, {{"near_last_4", "5000"}}, ""));
  const fit::Report report = Must(fit::FitOrder(type, wrong, games, {2}));
  EXPECT_LT(std::stoi(report.changed.at("near_last_4")), 2500);
  EXPECT_LT(report.held_out.value().after, report.held_out->before - 0.1);
  for (const auto& [name, value] : report.changed)
    EXPECT_TRUE(name.starts_with("attack_") || name.starts_with("defend_") ||
                name.starts_with("near_"))
        << name;
  EXPECT_THAT(ErrorOf(fit::FitOrder(*Must(game->type().FindEngine("classic")), wrong, games, {})),
              HasSubstr("classic has no such weights"));
}

}  // namespace
}  // namespace leitai::test
