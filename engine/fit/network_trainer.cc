#include "engine/fit/network_trainer.h"

#include <algorithm>
#include <barrier>
#include <cmath>
#include <utility>
#include <vector>

#include "base/text.h"
#include "engine/fit/examples.h"
#include "engine/fit/model.h"
#include "engine/fit/optimizer.h"
#include "engine/fit/regression.h"

namespace leitai::fit {
namespace {

constexpr int kBatchSize = 512;
// With fewer, threads would spend their time waiting for each other.
constexpr int kMinBatchPerThread = 64;
// The examples that all threads together hold at a time.
constexpr size_t kPoolSize = 40'000;
// A thread needs enough games of its own to mix.
constexpr size_t kMinGamesPerThread = 50;
// The positions that show how evaluations and scores go with results.
constexpr size_t kCalibrationPositions = 100'000;
// What the loss of the move played counts for, beside that of the evaluation.
constexpr float kMoveWeight = 0.02F;

// Weight decay stands for a prior, so it counts for less in each step the more positions there are.
constexpr double kDecayPerEpoch = 3;
constexpr double kMaxDecay = 0.02;

// Large steps would undo what a network has learnt from earlier games.
constexpr double kShareOfRateToGoOn = 0.4;

struct Calibration {
  // The expected score is 1 / (1 + exp(-slope x evaluation)).
  double slope = 0;
  // The same for the searches' scores, which may be another engine's. 0 if they foretell nothing.
  double score_slope = 0;
  // The examples that the training games give.
  double examples = 0;
};

// By the evaluation without the network, so that scores keep their scale from one network to the
// next.
absl::StatusOr<Calibration> Calibrate(const GameSet& games, const network::Encoder& encoder) {
  ExampleMaker maker(games, encoder, 0);
  size_t plies = 0;
  for (const KeptGame& game : games.training()) plies += game.plies.size() - game.opening_plies;
  const size_t stride = (plies / kCalibrationPositions) | 1;
  Samples evaluations;
  Samples scores;
  Example example;
  size_t phase = 0;
  for (const KeptGame& game : games.training()) {
    maker.Make(game, stride, phase = (phase + 1) % stride, example,
               [&] { evaluations.push_back({example.encoding.Evaluation(0), example.result}); });
    for (size_t ply = phase; ply < game.plies.size(); ply += stride) {
      const int score = game.plies[ply].score;
      if (std::abs(score) > kMaxEvaluation) continue;
      const Side mover = ply % 2 == 0 ? game.first_mover : Other(game.first_mover);
      scores.push_back({static_cast<float>(score), HalfPoints(game.result, mover) / 2.0F});
    }
  }
  if (evaluations.empty()) return BadInput("the games have no quiet position to learn from");
  const std::optional<double> slope = FitSlope(evaluations);
  if (!slope) {
    return BadInput("the evaluation does not predict the results of these {} games; play more",
                    games.training().size());
  }
  return Calibration{*slope, FitSlope(scores).value_or(0),
                     static_cast<double>(evaluations.size() * stride)};
}

class Training {
 public:
  Training(const Settings& settings, Model start, double rate, const GameSet& games,
           const Calibration& calibration, const Resources& resources)
      : settings_(settings),
        design_(*start.layout.design),
        rate_(rate),
        games_(games),
        calibration_(calibration),
        resources_(resources),
        optimizer_(std::move(start)) {}

  // Each thread adds up the gradient of its part of a batch, and then its slice of all the threads'
  // gradients. The last to finish takes the step.
  const Model& Run() {
    const std::vector<std::vector<const KeptGame*>> shares = DealGames();
    const int threads = static_cast<int>(shares.size());
    const int own_batch = std::max(kBatchSize / threads, kMinBatchPerThread);
    steps_ = std::ceil(games_.options().epochs * calibration_.examples / own_batch / threads);
    const Eigen::Index size = optimizer_.model().weights.size();
    std::vector<Eigen::VectorXf> gradients(threads, Eigen::VectorXf::Zero(size));
    Eigen::VectorXf mean(size);
    std::barrier gathered(threads);
    std::barrier summed(threads, [&]() noexcept { TakeStep(mean); });
    OnThreads(threads, [&](int thread) {
      ExampleStream stream(NewMaker(), design_, shares[thread],
                           std::min<size_t>(kPoolSize, calibration_.examples) / threads + 1,
                           DeriveSeed(games_.options().seed, thread));
      ModelRunner runner;
      const Eigen::Index start = size * thread / threads;
      const Eigen::Index count = size * (thread + 1) / threads - start;
      while (step_ < steps_) {
        for (int i = 0; i < own_batch; ++i) {
          runner.AddGradient(optimizer_.model(), stream.Next(), calibration_.slope, kMoveWeight,
                             gradients[thread]);
        }
        gathered.arrive_and_wait();
        mean.segment(start, count).setZero();
        for (Eigen::VectorXf& gradient : gradients) {
          mean.segment(start, count) +=
              gradient.segment(start, count) * (1.0F / own_batch / threads);
          gradient.segment(start, count).setZero();
        }
        summed.arrive_and_wait();
      }
    });
    return optimizer_.model();
  }

  Loss Measure(const std::vector<KeptGame>& games, const Model& before, const Model& after) const {
    std::vector<Loss> parts(resources_.threads);
    OnThreads(resources_.threads, [&](int thread) {
      ExampleMaker maker = NewMaker();
      ModelRunner runner;
      Example example;
      const auto loss_of = [&](const Model& model) {
        return CrossEntropy(calibration_.slope * runner.Forward(model, example.encoding),
                            example.result);
      };
      Loss part;
      for (size_t i = thread; i < games.size() && !resources_.stopped(); i += parts.size()) {
        maker.Make(games[i], 1, 0, example, [&] {
          ++part.positions;
          part.before += loss_of(before);
          part.after += loss_of(after);
        });
      }
      parts[thread] = part;
    });
    Loss loss{.games = std::ssize(games)};
    for (const Loss& part : parts) loss.positions += part.positions;
    for (const Loss& part : parts) {
      loss.before += part.before / std::max<int64_t>(loss.positions, 1);
      loss.after += part.after / std::max<int64_t>(loss.positions, 1);
    }
    return loss;
  }

 private:
  ExampleMaker NewMaker() const {
    return {games_, design_.encoder(settings_), calibration_.score_slope};
  }

  // A share for each thread, each with a game that gives an example.
  std::vector<std::vector<const KeptGame*>> DealGames() const {
    const std::vector<KeptGame>& games = games_.training();
    std::vector<std::vector<const KeptGame*>> shares(
        std::clamp<size_t>(games.size() / kMinGamesPerThread, 1, resources_.threads));
    for (size_t i = 0; i < games.size(); ++i) shares[i % shares.size()].push_back(&games[i]);
    ExampleMaker maker = NewMaker();
    Example example;
    std::erase_if(shares, [&](const std::vector<const KeptGame*>& share) {
      bool has_any = false;
      for (size_t i = 0; i < share.size() && !has_any; ++i)
        maker.Make(*share[i], 1, 0, example, [&] { has_any = true; });
      return !has_any;
    });
    return shares;
  }

  // The rate rises for the first steps, while Adam's means are rough, and then falls evenly to 0.
  void TakeStep(const Eigen::VectorXf& gradient) {
    constexpr double kWarmUpShare = 0.02;
    const double done = (step_ + 0.5) / steps_;
    const double pace = std::min(done / kWarmUpShare, 1 - done);
    optimizer_.Step(gradient, pace * rate_,
                    pace * std::min(kDecayPerEpoch * games_.options().epochs / steps_, kMaxDecay));
    step_ = resources_.stopped() ? steps_ : step_ + 1;
  }

  const Settings& settings_;
  const network::Design& design_;
  const double rate_;
  const GameSet& games_;
  const Calibration calibration_;
  const Resources resources_;
  Optimizer optimizer_;
  int64_t steps_ = 0;
  int64_t step_ = 0;
};

}  // namespace

absl::Status CheckNetworkOptions(const network::Design& design, bool is_untrained,
                                 const Options& options) {
  RETURN_IF_ERROR(options.Check());
  if (!options.only.empty())
    return BadInput("--only names weights, and a network is trained whole");
  if (options.width == 0) return absl::OkStatus();
  if (!is_untrained)
    return BadInput("--hidden-units is for a new network; give the engine network=untrained");
  if (std::ranges::count(design.widths, options.width) > 0) return absl::OkStatus();
  std::vector<std::string> widths;
  for (const int width : design.widths) widths.push_back(std::to_string(width));
  return BadInput("--hidden-units must be one of {}", Join(widths, ", "));
}

absl::StatusOr<Report> TrainNetwork(const network::Design& design, const Settings& settings,
                                    const std::optional<network::Network>& start,
                                    const GameSet& games, const Resources& resources) {
  const Options& options = games.options();
  RETURN_IF_ERROR(CheckNetworkOptions(design, !start, options));
  ASSIGN_OR_RETURN(const Calibration calibration, Calibrate(games, design.encoder(settings)));
  const Model before =
      start ? Model::Of(*start)
            : NewModel(design, options.width > 0 ? options.width : design.widths[0], options.seed);
  const double rate =
      options.learning_rate.value_or(design.learning_rate * (start ? kShareOfRateToGoOn : 1));
  Training training(settings, before, rate, games, calibration, resources);
  const network::Network trained = training.Run().Quantized();
  const Model after = Model::Of(trained);
  Report report{.network = trained.Bytes(),
                .scale = 1 / calibration.slope,
                .training = training.Measure(games.training(), before, after)};
  if (const Loss loss = training.Measure(games.held_out(), before, after); loss.positions > 0)
    report.held_out = loss;
  if (resources.stopped()) return absl::CancelledError();
  return report;
}

}  // namespace leitai::fit
