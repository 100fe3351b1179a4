#include "job/stats/selection.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include <Eigen/Dense>

#include "job/stats/student.h"

namespace leitai {
namespace {

constexpr double kEloForALogit = 400 / std::numbers::ln10;
constexpr int kMaxNewtonSteps = 100;

// What the pairs of one meeting say, if its engine is truly so many logits stronger.
struct Evidence {
  // Its points less those expected.
  double surplus = 0;
  double information = 0;
  // The sum of the squares of the pairs' surpluses.
  double squares = 0;
};

Evidence EvidenceOf(const Pentanomial& counts, double lead) {
  const double expected = 1 / (1 + std::exp(-lead));
  Evidence evidence{.information = 2 * PairCount(counts) * expected * (1 - expected)};
  for (int half_points = 0; half_points < std::ssize(counts); ++half_points) {
    const double surplus = half_points / 2.0 - 2 * expected;
    evidence.surplus += counts[half_points] * surplus;
    evidence.squares += counts[half_points] * surplus * surplus;
  }
  return evidence;
}

// The spread that was seen, and a few pairs more of the widest spread that there can be. `pairs` is
// the number over which those few are shared out.
double PointsVariance(const Evidence& evidence, double pairs) {
  return evidence.squares + kAssumedSamples / pairs * 2 * evidence.information;
}

// A drawn game against the mean, which keeps the rating of an engine finite whatever it scores.
Evidence PriorEvidence(double strength) {
  const Evidence pair = EvidenceOf({0, 0, 1, 0, 0}, strength);
  return {pair.surplus / 2, pair.information / 2};
}

void AddLink(const PairCounts& meeting, double weight, Eigen::MatrixXd& laplacian) {
  laplacian(meeting.engine, meeting.engine) += weight;
  laplacian(meeting.opponent, meeting.opponent) += weight;
  laplacian(meeting.engine, meeting.opponent) -= weight;
  laplacian(meeting.opponent, meeting.engine) -= weight;
}

// What stands for the chance that an engine is more than `within` stronger than the leader. The
// factor pays for looking after every round: most wrong choices are made early, on a lucky lead.
double Risk(const Estimate& lead, double within) {
  return NormalCdf(-(lead.value + within) / std::sqrt(lead.variance)) *
         (1 + 2 * lead.variance / (within * within));
}

// The risks' sum overstates the whole among many engines, since they share the leader's luck, and
// not among few. The figures here and above were set by simulation.
double AllowedRisk(int engines) { return 0.05 * engines / (engines + 2); }

}  // namespace

// Newton's method on the likelihood of Bradley and Terry, and the sandwich estimate over pairs.
FieldRatings::FieldRatings(int engines, std::span<const PairCounts> meetings) {
  Eigen::VectorXd strengths = Eigen::VectorXd::Zero(engines);
  const auto evidence_of = [&](const PairCounts& meeting) {
    return EvidenceOf(meeting.counts, strengths[meeting.engine] - strengths[meeting.opponent]);
  };
  Eigen::LDLT<Eigen::MatrixXd> factors;
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    Eigen::MatrixXd information = Eigen::MatrixXd::Zero(engines, engines);
    Eigen::VectorXd surplus(engines);
    for (int engine = 0; engine < engines; ++engine) {
      const Evidence prior = PriorEvidence(strengths[engine]);
      surplus[engine] = prior.surplus;
      information(engine, engine) = prior.information;
    }
    for (const PairCounts& meeting : meetings) {
      const Evidence evidence = evidence_of(meeting);
      surplus[meeting.engine] += evidence.surplus;
      surplus[meeting.opponent] -= evidence.surplus;
      AddLink(meeting, evidence.information, information);
    }
    const Eigen::VectorXd change = factors.compute(information).solve(surplus);
    const double largest = change.cwiseAbs().maxCoeff();
    strengths += change / std::max(1.0, largest);
    if (largest < 1e-6) break;
  }

  std::vector<double> pairs(engines);
  for (const PairCounts& meeting : meetings) {
    for (const int engine : {meeting.engine, meeting.opponent})
      pairs[engine] += PairCount(meeting.counts);
  }
  Eigen::MatrixXd spread = Eigen::MatrixXd::Zero(engines, engines);
  for (const PairCounts& meeting : meetings) {
    AddLink(meeting,
            PointsVariance(evidence_of(meeting),
                           std::min(pairs[meeting.engine], pairs[meeting.opponent])),
            spread);
  }
  for (int engine = 0; engine < engines; ++engine)
    spread(engine, engine) += PriorEvidence(strengths[engine]).information;
  const Eigen::MatrixXd centring =
      Eigen::MatrixXd::Identity(engines, engines).array() - 1.0 / engines;
  const Eigen::MatrixXd response = factors.solve(centring) * kEloForALogit;
  const Eigen::MatrixXd covariances = response.transpose() * spread * response;
  const Eigen::VectorXd elos = centring * strengths * kEloForALogit;
  elos_.assign(elos.begin(), elos.end());
  covariances_.assign(covariances.data(), covariances.data() + covariances.size());
}

Estimate FieldRatings::Lead(int engine, int other) const {
  return {elos_[engine] - elos_[other],
          Covariance(engine, engine) + Covariance(other, other) - 2 * Covariance(engine, other)};
}

std::vector<int> FieldRatings::Running(double within) const {
  // While the whole risk is large, those with a small part of it rest. They play again if their
  // part grows, so no engine is lost to a bad start.
  constexpr double kRestingShare = 0.3;
  const int leader = static_cast<int>(std::ranges::max_element(elos_) - elos_.begin());
  std::vector<std::pair<double, int>> risks;
  double whole = 0;
  for (int engine = 0; engine < size(); ++engine) {
    if (engine != leader)
      whole += risks.emplace_back(Risk(Lead(leader, engine), within), engine).first;
  }
  std::vector<int> running = {leader};
  if (whole <= AllowedRisk(size())) return running;
  std::ranges::sort(risks);
  double resting = 0;
  for (const auto& [risk, engine] : risks) {
    resting += risk;
    if (resting > std::max(AllowedRisk(size()) / 2, kRestingShare * whole))
      running.push_back(engine);
  }
  std::ranges::stable_sort(running, std::greater(), [&](int engine) { return elos_[engine]; });
  return running;
}

double FieldRatings::PairsLeft(double within, std::span<const int64_t> played) const {
  constexpr double kDeviations = 2.7;
  const int leader = Running(within).front();
  double all = 0;
  double most = 0;
  for (int engine = 0; engine < size(); ++engine) {
    if (engine == leader) continue;
    // A gap that is still unsure may well prove smaller or larger than it looks.
    const Estimate lead = Lead(leader, engine);
    const double gap = std::max(lead.value / 2, within) + within;
    const double growth = lead.variance * std::pow(kDeviations / gap, 2);
    if (Risk(lead, within) < AllowedRisk(size()) / size()) continue;
    const double more = played[engine] * std::max(growth - 1, 0.0);
    all += more;
    most = std::max(most, more);
  }
  return (all + most) / 2;
}

Estimate FieldRatings::RatingAfresh(std::span<const PairCounts> meetings) const {
  const int engine = meetings.front().engine;
  double strength = 0;
  const auto evidence_of = [&](const PairCounts& meeting) {
    return EvidenceOf(meeting.counts, strength - elos_[meeting.opponent] / kEloForALogit);
  };
  Evidence all;
  double pairs = 0;
  for (const PairCounts& meeting : meetings) pairs += PairCount(meeting.counts);
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    all = PriorEvidence(strength);
    for (const PairCounts& meeting : meetings) {
      const Evidence evidence = evidence_of(meeting);
      all = {all.surplus + evidence.surplus, all.information + evidence.information,
             all.squares + evidence.squares};
    }
    strength += std::clamp(all.surplus / all.information, -1.0, 1.0);
    if (std::abs(all.surplus) < 1e-6 * all.information) break;
  }
  // This measures it against its opponents' mean, whose errors cancel as far as they count alike.
  const double others = size() - 1;
  std::vector<double> weights(size(), -1 / others);
  weights[engine] = 0;
  for (const PairCounts& meeting : meetings)
    weights[meeting.opponent] += evidence_of(meeting).information / all.information;
  double variance = PointsVariance(all, pairs) * std::pow(kEloForALogit / all.information, 2);
  for (int a = 0; a < size(); ++a) {
    for (int b = 0; b < size(); ++b) variance += weights[a] * weights[b] * Covariance(a, b);
  }
  const double lead = strength * kEloForALogit + elos_[engine] / others;
  return {lead * others / size(), variance * std::pow(others / size(), 2)};
}

}  // namespace leitai
