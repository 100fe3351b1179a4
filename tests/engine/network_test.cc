// Networks: their files, their arithmetic, and the engines that play with them.
#include <Eigen/Core>

#include "engine/fit/model.h"
#include "engine/fit/regression.h"
#include "engine/gomoku/network_state.h"
#include "engine/network/setting.h"
#include "engine/xiangqi/network_state.h"
#include "engine/xiangqi/position.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

using network::Network;

const EngineType& Neural(const Game& game) { return *Must(game.type().FindEngine("neural")); }

std::vector<std::shared_ptr<const Game>> GamesWithNetworks() {
  return {Xiangqi(), Gomoku(), Gomoku("renju"), Gomoku("caro", "22"), Gomoku("standard", "7")};
}

Network AnyNetwork(const Game& game) {
  const network::Design& design = Neural(game).network();
  return Network::Noise(design, *rc::gen::elementOf(design.widths), *rc::gen::inRange(0, 1000));
}

Settings SettingsWith(const Game& game, const Network& network) {
  Settings settings = Must(Settings::Resolve(Neural(game).settings, {{"network", "a.net"}}, ""));
  settings.set_file_content(std::make_shared<const std::string>(network.Bytes()));
  return settings;
}

int Evaluation(const Game& game, const Network& network, const Position& position) {
  return *Neural(game)
              .create(SettingsWith(game, network))
              ->Think(position, {.depth = 0}, {})
              .figures.score;
}

TEST(NetworkFiles, ReadBackAndAreRefusedIfDamagedOrForeign) {
  const network::Design& design = Neural(*Xiangqi()).network();
  Network network = Network::Noise(design, 32, 1);
  const std::string bytes = network.Bytes();
  EXPECT_EQ(Must(Network::Parse(design, bytes)).weights, network.weights);

  const auto error = [&](std::string_view content) {
    return ErrorOf(Network::Parse(design, content));
  };
  EXPECT_EQ(error(""), "is not a network that Leitai made");
  EXPECT_EQ(error("version https://git-lfs.github.com/spec/v1"),
            "is not a network that Leitai made");
  for (const size_t size : {size_t{8}, size_t{33}, bytes.size() - 1})
    EXPECT_THAT(error(bytes.substr(0, size)), HasSubstr("damaged or cut short"));
  EXPECT_THAT(error(bytes + "\n"), HasSubstr("damaged or cut short"));
  for (size_t at = 8; at < bytes.size(); at += 9973) {
    std::string changed = bytes;
    changed[at] ^= 4;
    EXPECT_THAT(error(changed), HasSubstr("checksum")) << at;
  }
  EXPECT_EQ(error(Network::Noise(Neural(*Gomoku()).network(), 16, 1).Bytes()),
            "is a network of the design 'gomoku-1', and this engine's is 'xiangqi-1'");
  EXPECT_THAT(error(Network::Noise(design, 48, 1).Bytes()), HasSubstr("not the size"));

  Network large = Network::Noise(design, 128, 1);
  large.weights[large.layout.head(kFirst).rows] = INT16_MAX;
  EXPECT_THAT(error(large.Bytes()), HasSubstr("too large"));
  network.weights.pop_back();
  EXPECT_THAT(error(network.Bytes()), HasSubstr("not the size"));
}

TEST(NetworkFiles, ThoseThatAreShippedAreSoundAndSmall) {
  for (const auto& game : {Xiangqi(), Gomoku()}) {
    const network::Design& design = Neural(*game).network();
    EXPECT_LT(design.shipped.size(), 1'000'000);
    EXPECT_TRUE(Network::Parse(design, design.shipped).ok());
  }
}

// Sums of such weights wrap round, and must do so alike.
TEST(Kernels, AllGiveTheSameEvenWithTheLargestWeights) {
  EXPECT_TRUE(rc::check([] {
    const bool has_cells = *rc::gen::arbitrary<bool>();
    Network network = AnyNetwork(has_cells ? *Gomoku() : *Xiangqi());
    Random random(network.weights[0]);
    const int most = *rc::gen::element(200, INT16_MAX);
    for (size_t i = 0; i < network.layout.biases(); ++i)
      network.weights[i] = random.Between(-most, most);
    const auto any_input = [&] {
      return static_cast<uint16_t>(random.Below(network.layout.design->inputs()));
    };
    std::vector<network::Term> terms(70);
    std::vector<network::Cell> cells(45);
    std::vector<network::CellChange> changes;
    for (network::Term& term : terms)
      term = {any_input(), static_cast<int16_t>(random.Between(-2, 9))};
    for (network::Cell& cell : cells) {
      std::ranges::generate(cell, any_input);
      changes.push_back({cell, random.Pick(cell), any_input()});
    }
    const auto run = [&](const network::Kernels& kernels) {
      const network::Inference inference(network, kernels);
      network::Accumulator sums{};
      std::vector<int32_t> results(cells.size());
      if (has_cells) {
        inference.Change(inference.empty(), changes, sums);
        inference.Promises(cells, kSecond, results.data());
      } else {
        inference.Add(inference.empty(), terms, sums);
      }
      results.insert(results.end(), sums.values.begin(), sums.values.end());
      for (const Side side : kSides) results.push_back(inference.Correction(sums, side));
      return results;
    };
    RC_ASSERT(run(network::Kernels::Chosen()) == run(network::Kernels::Portable()));
  }));
}

// Makes and takes back moves at random, and now and then compares with a state that is set afresh.
template <typename State, typename Reset, typename Push, typename Ask>
void CheckFollowsAnyLine(const Game& game, Reset reset, Push push, Ask ask) {
  const Network network = AnyNetwork(game);
  const auto following = std::make_unique<State>(network);
  const auto fresh = std::make_unique<State>(network);
  std::vector<std::unique_ptr<Position>> line;
  line.push_back(AnyPosition(game, 30));
  reset(*following, *line.back());
  Random random(line.back()->key());
  for (int step = 0; step < 60; ++step) {
    if (line.size() > 1 && (line.back()->outcome().over() || random.Below(3) == 0)) {
      following->Pop();
      line.pop_back();
    } else {
      const Move move = random.Pick(line.back()->LegalMoves());
      push(*following, *line.back(), move);
      line.push_back(Must(game.Open({.moves = line.back()->MovesText()})));
      line.back()->Play(move);
    }
    if (random.Below(3) > 0) continue;
    reset(*fresh, *line.back());
    RC_ASSERT(ask(*following, *line.back()) == ask(*fresh, *line.back()));
  }
}

TEST(NetworkStates, FollowAnyLineInXiangqi) {
  const auto board = [](const Position& position) -> const xiangqi::Board& {
    return xiangqi::Position::Of(position).board();
  };
  EXPECT_TRUE(rc::check([&] {
    CheckFollowsAnyLine<xiangqi::NetworkState>(
        *Xiangqi(), [&](auto& state, const Position& position) { state.Reset(board(position)); },
        [&](auto& state, const Position& position, Move move) {
          state.Push(board(position).at(xiangqi::From(move)), move,
                     board(position).at(xiangqi::To(move)));
        },
        [](auto& state, const Position& position) {
          return state.Correction({}, position.turn());
        });
  }));
}

TEST(NetworkStates, FollowAnyLineInGomoku) {
  EXPECT_TRUE(rc::check([] {
    CheckFollowsAnyLine<gomoku::NetworkState>(
        *Gomoku("freestyle", *rc::gen::element<std::string>("7", "15", "22")),
        [](auto& state, const Position& position) { state.Reset(gomoku::Position::Of(position)); },
        [](auto& state, const Position& position, Move move) { state.Push(move, position.turn()); },
        [](auto& state, const Position& position) {
          gomoku::Points points;
          gomoku::Position::Of(position).board().ForEachEmpty(
              [&](Move point) { points.push_back(point); });
          const int32_t* promises = state.Promises(points, position.turn());
          std::vector<int> results(promises, promises + points.size());
          results.push_back(state.Correction(position.turn()));
          return results;
        });
  }));
}

TEST(Neural, EvaluatesAsItsTrainerDoes) {
  // Only rounding may part the two.
  double errors = 0;
  double corrections = 0;
  EXPECT_TRUE(rc::check([&] {
    const auto game = *rc::gen::elementOf(GamesWithNetworks());
    const Network network = AnyNetwork(*game);
    const auto position = AnyPosition(*game, 24);
    network::Encoding encoding;
    if (!Neural(*game).network().encoder(SettingsWith(*game, network))(
            *position, position->LegalMoves().back(), encoding))
      return;
    const float trainers = fit::ModelRunner().Forward(fit::Model::Of(network), encoding);
    errors += std::abs(Evaluation(*game, network, *position) - trainers);
    corrections += std::abs(encoding.Evaluation(0) - trainers);
  }));
  EXPECT_LT(errors, corrections / 25);
}

TEST(Neural, SeesEveryImageOfAGomokuBoardAlike) {
  EXPECT_TRUE(rc::check([] {
    const auto game = Gomoku("renju", *rc::gen::element<std::string>("6", "15", "20"));
    const Network network = AnyNetwork(*game);
    const auto position = AnyPosition(*game, 20);
    const Opening image =
        game->Transform({.moves = position->MovesText()}, *rc::gen::inRange(1, 8));
    RC_ASSERT(Evaluation(*game, network, *position) ==
              Evaluation(*game, network, *Must(game->Open(image))));
  }));
}

TEST(Neural, SeesRedAndBlackAlike) {
  const auto game = Xiangqi();
  const auto score = [&](const char* fen) {
    return *Ask(*game, "neural", {fen}, {.depth = 0}).figures.score;
  };
  EXPECT_EQ(score("r1bakab2/9/1cn3n2/p3p3p/2p6/6P2/P3P3P/2N1C1N2/9/R1BAKAB1R w"),
            score("r1bakab1r/9/2n1c1n2/p3p3p/6p2/2P6/P3P3P/1CN3N2/9/R1BAKAB2 b"));
}

TEST(Neural, UntrainedIsModernAndTrainedIsNot) {
  for (const auto& game : GamesWithNetworks()) {
    Random random(1);
    const Opening opening{.moves = game->ProposeOpening(random, 4)->MovesText()};
    const auto outcome = [&](const char* engine, const SettingTexts& settings) {
      const Thought thought = Ask(*game, engine, opening, {.depth = 5}, settings);
      return std::tuple(thought.pv, thought.figures.score, thought.figures.nodes);
    };
    EXPECT_EQ(outcome("neural", {{"network", "untrained"}}), outcome("modern", {}))
        << game->Title();
    EXPECT_NE(outcome("neural", {}), outcome("modern", {})) << game->Title();
  }
}

TEST(Models, HaveTheGradientOfTheirLoss) {
  constexpr float kSlope = 0.004F;
  constexpr float kMoveWeight = 0.5F;
  for (const auto& game : {Xiangqi(), Gomoku("renju")}) {
    const network::Design& design = Neural(*game).network();
    fit::Model model = fit::Model::Of(Network::Noise(design, design.widths[0], 1));
    const auto position =
        Must(game->Open({.moves = game->type().name == "gomoku" ? "h8 i9 j7" : "b0c2"}));
    fit::Example example{.target = 0.9F};
    ASSERT_TRUE(design.encoder(Settings(Neural(*game).settings))(
        *position, position->LegalMoves().back(), example.encoding));
    for (int group = 0; group < std::ssize(example.encoding.groups); ++group) {
      if (example.encoding.groups[group].move) example.chosen = group;
    }
    fit::ModelRunner runner;
    Eigen::VectorXf gradient = Eigen::VectorXf::Zero(model.weights.size());
    runner.AddGradient(model, example, kSlope, kMoveWeight, gradient);
    const auto loss = [&](const Eigen::VectorXf& change) {
      const fit::Model moved{model.layout, model.weights + change};
      const double value =
          fit::CrossEntropy(kSlope * runner.Forward(moved, example.encoding), example.target);
      if (example.chosen < 0) return value;
      return value -
             kMoveWeight * std::log(runner.MoveChances(moved, example.encoding)[example.chosen]);
    };
    // Along the gradient, one part of the network at a time.
    const network::Layout::Head head = model.layout.head(position->turn());
    const std::vector<size_t> ends = {
        0, model.layout.biases(), head.rows, head.biases, head.outputs, head.promises, head.end};
    for (size_t part = 1; part < ends.size(); ++part) {
      Eigen::VectorXf step = Eigen::VectorXf::Zero(gradient.size());
      const Eigen::Index size = ends[part] - ends[part - 1];
      step.segment(ends[part - 1], size) =
          1e-3F * gradient.segment(ends[part - 1], size).normalized();
      const double expected = 2 * gradient.dot(step);
      EXPECT_NEAR(loss(step) - loss(-step), expected, 0.1 * expected + 2e-6)
          << game->Title() << part;
    }
  }
}

}  // namespace
}  // namespace leitai::test
