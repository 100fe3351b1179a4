#include "engine/fit/order_fitter.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Cholesky>

namespace leitai::fit {
namespace {

constexpr int kMaxOrderSteps = 20;
// A step that lowers the mean loss by less is the last.
constexpr double kMinOrderGain = 1e-4;
// The scale is one number, which a few games settle.
constexpr size_t kGamesForScale = 500;
// A less likely move adds nothing to speak of to the Hessian.
constexpr double kNegligibleChance = 1e-4;

// The cross-entropy of the moves played, summed over positions, and its derivatives by the weights.
struct Totals {
  explicit Totals(Eigen::Index size)
      : gradient(Eigen::VectorXd::Zero(size)), hessian(Eigen::MatrixXd::Zero(size, size)) {}

  double mean() const { return loss / std::max<int64_t>(positions, 1); }

  int64_t positions = 0;
  double loss = 0;
  Eigen::VectorXd gradient;
  // Only its lower triangle counts.
  Eigen::MatrixXd hessian;
};

// `weights` are by setting, in logits.
void AddPosition(const MoveFeatures& features, size_t played, const Eigen::VectorXd& weights,
                 Totals& totals) {
  const auto settings_of = [&](size_t i) {
    const size_t start = i == 0 ? 0 : features.candidates[i - 1].end;
    return std::span(features.settings).subspan(start, features.candidates[i].end - start);
  };
  Eigen::ArrayXd chances = Eigen::ArrayXd::Zero(std::ssize(features.candidates));
  for (Eigen::Index i = 0; i < chances.size(); ++i) {
    for (const int setting : settings_of(i)) chances[i] += weights[setting];
  }
  chances -= chances.maxCoeff();
  const double own_logit = chances[played];
  chances = chances.exp();
  ++totals.positions;
  totals.loss += std::log(chances.sum()) - own_logit;
  chances /= chances.sum();

  for (const int setting : settings_of(played)) --totals.gradient[setting];
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(weights.size());
  for (Eigen::Index i = 0; i < chances.size(); ++i) {
    for (const int setting : settings_of(i)) {
      totals.gradient[setting] += chances[i];
      if (chances[i] < kNegligibleChance) continue;
      mean[setting] += chances[i];
      for (const int other : settings_of(i)) totals.hessian(other, setting) += chances[i];
    }
  }
  for (Eigen::Index i = 0; i < mean.size(); ++i) {
    if (mean[i] != 0)
      totals.hessian.col(i).tail(mean.size() - i) -= mean[i] * mean.tail(mean.size() - i);
  }
}

class OrderFit {
 public:
  OrderFit(const EngineType& type, const Settings& settings, const GameSet& games,
           const Resources& resources)
      : type_(type), settings_(settings), games_(games), resources_(resources) {
    start_.resize(std::ssize(type.settings));
    for (int i = 0; i < start_.size(); ++i) start_[i] = settings.at(i);
  }

  absl::StatusOr<Report> Run() const {
    const double slope = FitScale();
    if (resources_.stopped()) return absl::CancelledError();
    if (!(slope > 0 && std::isfinite(slope))) {
      return BadInput("{}'s order of moves does not predict the moves of these {} games",
                      type_.name, games_.training().size());
    }
    Eigen::VectorXd fitted = (Solve(slope * start_) / slope).array().round();
    Report report{.scale = 1 / slope};
    for (int i = 0; i < fitted.size(); ++i) {
      const SettingSpec& spec = type_.settings[i];
      if (fitted[i] == start_[i]) continue;
      fitted[i] = std::clamp<double>(fitted[i], spec.min, spec.max);
      report.changed[spec.name] = spec.Text(static_cast<int>(fitted[i]));
    }
    const auto loss_of = [&](const std::vector<KeptGame>& games) {
      const Totals before = Sum(games, slope * start_);
      return Loss{std::ssize(games), before.positions, before.mean(),
                  Sum(games, slope * fitted).mean()};
    };
    report.training = loss_of(games_.training());
    if (const Loss loss = loss_of(games_.held_out()); loss.positions > 0) report.held_out = loss;
    if (resources_.stopped()) return absl::CancelledError();
    return report;
  }

 private:
  // Over the positions with a choice, in which the move played was listed and no end was in sight.
  Totals Sum(std::span<const KeptGame> games, const Eigen::VectorXd& weights) const {
    std::vector<Totals> parts(resources_.threads, Totals(weights.size()));
    OnThreads(resources_.threads, [&](int thread) {
      const MoveDescriber describe = type_.describe_moves(settings_);
      MoveFeatures features;
      for (size_t i = thread; i < games.size() && !resources_.stopped(); i += parts.size()) {
        games[i].Replay(games_.game(), [&](const Position& position, size_t ply) {
          const auto [move, score] = games[i].plies[ply];
          if (position.outcome().over() ||
              (score != KeptGame::kNoScore && std::abs(score) > kMaxEvaluation))
            return;
          describe(position, features);
          const auto& listed = features.candidates;
          const auto played = std::ranges::find(listed, move, &MoveFeatures::Candidate::move);
          if (listed.size() > 1 && played != listed.end())
            AddPosition(features, played - listed.begin(), weights, parts[thread]);
        });
      }
    });
    for (const Totals& part : std::span(parts).subspan(1)) {
      parts[0].positions += part.positions;
      parts[0].loss += part.loss;
      parts[0].gradient += part.gradient;
      parts[0].hessian += part.hessian;
    }
    return std::move(parts[0]);
  }

  // Newton's method along the starting weights.
  double FitScale() const {
    const auto games =
        std::span(games_.training()).first(std::min(games_.training().size(), kGamesForScale));
    double slope = 0;
    double best_slope = 0;
    double least_loss = INFINITY;
    for (int step = 0; step < kMaxOrderSteps; ++step) {
      const Totals totals = Sum(games, slope * start_);
      if (std::abs(totals.mean() - least_loss) < kMinOrderGain || totals.positions == 0) break;
      if (totals.mean() > least_loss) {
        slope = (slope + best_slope) / 2;
        continue;
      }
      least_loss = totals.mean();
      best_slope = slope;
      slope -= start_.dot(totals.gradient) /
               start_.dot(totals.hessian.selfadjointView<Eigen::Lower>() * start_);
    }
    return best_slope;
  }

  // Newton's method, with a step halved until it gains. Each weight is held toward its start as by
  // `prior` more positions in which it alone decides between two moves.
  Eigen::VectorXd Solve(const Eigen::VectorXd& start) const {
    const double stiffness = std::max(games_.options().prior, 1e-3) / 4;
    Eigen::VectorXd best = start;
    Eigen::VectorXd tried = start;
    double least_cost = INFINITY;
    for (int step = 0; step < kMaxOrderSteps; ++step) {
      Totals totals = Sum(games_.training(), tried);
      const double cost = (totals.loss + stiffness * (tried - start).squaredNorm() / 2) /
                          std::max<int64_t>(totals.positions, 1);
      const double gain = least_cost - cost;
      if (gain > 0) {
        best = tried;
        least_cost = cost;
        totals.hessian.diagonal().array() += stiffness;
        tried -= totals.hessian.selfadjointView<Eigen::Lower>().ldlt().solve(
            totals.gradient + stiffness * (tried - start));
      } else {
        tried = (tried + best) / 2;
      }
      if (std::abs(gain) < kMinOrderGain) break;
    }
    return best;
  }

  const EngineType& type_;
  const Settings& settings_;
  const GameSet& games_;
  const Resources resources_;
  Eigen::VectorXd start_;
};

}  // namespace

absl::Status CheckOrderOptions(const EngineType& type, const Options& options) {
  if (!type.describe_moves)
    return BadInput("--move-order is for Gomoku's modern; {} has no such weights to fit",
                    type.name);
  if (!options.only.empty())
    return BadInput("--move-order fits all its weights, and takes no --only");
  return options.Check();
}

absl::StatusOr<Report> FitOrder(const EngineType& type, const Settings& start, const GameSet& games,
                                const Resources& resources) {
  RETURN_IF_ERROR(CheckOrderOptions(type, games.options()));
  return OrderFit(type, start, games, resources).Run();
}

}  // namespace leitai::fit
