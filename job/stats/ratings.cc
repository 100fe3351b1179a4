#include "job/stats/ratings.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "job/stats/laplacian.h"
#include "job/stats/player_groups.h"
#include "job/stats/student.h"

namespace leitai {
namespace {

using Eigen::VectorXd;

// Strengths are fitted as natural logarithms of odds.
constexpr double kEloPerLogit = 400 / std::numbers::ln10;

double Logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

// A pairing that has games.
struct Meeting {
  double Lead(const VectorXd& strengths) const { return strengths[engine] - strengths[opponent]; }
  // The variance of its points, if its games are independent and none is drawn.
  double Weight(const VectorXd& strengths) const {
    return (won + lost) * Logistic(Lead(strengths)) * Logistic(-Lead(strengths));
  }

  int engine;
  int opponent;
  const PairingResults* results;
  // The points of each side.
  double won = 0;
  double lost = 0;
  double games_per_cluster = 0;
};

std::vector<Meeting> MeetingsOf(const std::vector<PairingResults>& pairings) {
  std::vector<Meeting> meetings;
  for (const PairingResults& pairing : pairings) {
    Meeting meeting{pairing.engine, pairing.opponent, &pairing};
    int clusters = 0;
    for (const Cluster& cluster : pairing.clusters) {
      meeting.won += cluster.half_points / 2.0;
      meeting.lost += cluster.games - cluster.half_points / 2.0;
      if (cluster.games > 0) ++clusters;
    }
    if (clusters == 0) continue;
    meeting.games_per_cluster = (meeting.won + meeting.lost) / clusters;
    meetings.push_back(meeting);
  }
  return meetings;
}

// With an arrow from each player to those that it met, or only to those that it scored against.
PlayerGroups GroupsOf(int players, const std::vector<Meeting>& meetings, bool by_score) {
  std::vector<PlayerGroups::Arrow> arrows;
  for (const Meeting& meeting : meetings) {
    if (!by_score || meeting.won > 0) arrows.emplace_back(meeting.engine, meeting.opponent);
    if (!by_score || meeting.lost > 0) arrows.emplace_back(meeting.opponent, meeting.engine);
  }
  return {players, std::move(arrows)};
}

Laplacian Information(const std::vector<Meeting>& meetings, const VectorXd& strengths) {
  std::vector<Laplacian::Link> links;
  links.reserve(meetings.size());
  for (const Meeting& meeting : meetings)
    links.push_back({meeting.engine, meeting.opponent, meeting.Weight(strengths)});
  return {static_cast<int>(strengths.size()), links};
}

// Newton's method on the likelihood of Bradley and Terry ("Rank analysis of incomplete block
// designs", 1952), in which i beats j with the chance 1 / (1 + exp(r_j - r_i)).
VectorXd FitStrengths(int players, const std::vector<Meeting>& meetings) {
  constexpr int kMaxSteps = 500;
  VectorXd strengths = VectorXd::Zero(players);
  for (int step = 0; step < kMaxSteps; ++step) {
    VectorXd surplus = VectorXd::Zero(players);
    for (const Meeting& meeting : meetings) {
      const double lead = meeting.Lead(strengths);
      const double more = meeting.won * Logistic(-lead) - meeting.lost * Logistic(lead);
      surplus[meeting.engine] += more;
      surplus[meeting.opponent] -= more;
    }
    const VectorXd change = Information(meetings, strengths).Solve(surplus, 1e-6);
    double largest = 0;
    for (const Meeting& meeting : meetings)
      largest = std::max(largest, std::abs(meeting.Lead(change)));
    // A long step can overshoot, where the curve is flat.
    strengths += change / std::max(1.0, largest);
    if (largest < 1e-8) break;
  }
  return strengths;
}

// Independent sources of chance, each of which moves points from some players to others.
class Chances {
 public:
  void Add(int source, const Meeting& meeting, double points) {
    entries_.emplace_back(meeting.engine, source, points);
    entries_.emplace_back(meeting.opponent, source, -points);
    count_ = std::max(count_, source + 1);
  }
  int count() const { return count_; }

  Eigen::SparseMatrix<double> Columns(Eigen::Index players) const {
    Eigen::SparseMatrix<double> columns(players, count_);
    columns.setFromTriplets(entries_.begin(), entries_.end());
    return columns;
  }

 private:
  std::vector<Eigen::Triplet<double>> entries_;
  int count_ = 0;
};

// The sandwich estimate's sources: each cluster's points less those expected, times Student's t.
Chances ObservedChances(const std::vector<Meeting>& meetings, const VectorXd& strengths) {
  const auto for_each_cluster = [&](const auto& visit) {
    for (const Meeting& meeting : meetings) {
      const std::vector<int>& numbers = meeting.results->cluster_numbers;
      for (int i = 0; i < std::ssize(meeting.results->clusters); ++i) {
        if (const Cluster& cluster = meeting.results->clusters[i]; cluster.games > 0)
          visit(meeting, numbers.empty() ? i : numbers[i], cluster);
      }
    }
  };
  std::map<int, int> sources;
  for_each_cluster([&](const Meeting&, int number, const Cluster&) {
    sources.try_emplace(number, static_cast<int>(sources.size()));
  });
  Chances chances;
  const auto clusters = static_cast<double>(sources.size());
  if (clusters < 2) return chances;
  const double scale = StudentT95(clusters - 1) * std::sqrt(clusters / (clusters - 1));
  for_each_cluster([&](const Meeting& meeting, int number, const Cluster& cluster) {
    const double expected = cluster.games * Logistic(meeting.Lead(strengths));
    chances.Add(sources[number], meeting, scale * (cluster.half_points / 2.0 - expected));
  });
  return chances;
}

// A spread whose rows' lengths are the half-widths of 95% intervals.
//
// The fit absorbs the results of a pairing on which a rating hangs, so they show no spread. Each
// pairing therefore adds some of the model's own variance: all of it if the two ratings' difference
// rests on a sample or two, and a share that falls as more games bear on that difference.
Spread IntervalSpread(const std::vector<Meeting>& meetings, const VectorXd& strengths) {
  Laplacian information = Information(meetings, strengths);
  Chances modelled;
  for (const Meeting& meeting : meetings)
    modelled.Add(modelled.count(), meeting, std::sqrt(meeting.Weight(strengths)));
  const Spread model = information.SpreadFrom(modelled.Columns(strengths.size()));
  Chances chances = ObservedChances(meetings, strengths);
  for (const Meeting& meeting : meetings) {
    const double unsure = (model.row(meeting.engine) - model.row(meeting.opponent)).squaredNorm();
    const double share = std::min(1.0, kAssumedSamples * meeting.games_per_cluster * unsure / 4);
    // The two games of a pair may well end alike.
    const double variance = meeting.Weight(strengths) *
                            std::min(meeting.results->games_per_opening, meeting.games_per_cluster);
    chances.Add(chances.count(), meeting, kZ95 * std::sqrt(share * variance));
  }
  // A test that stopped leans towards its verdict, by a half to two of its standard errors. Along a
  // chain of tests these add up and do not cancel, so they are one source.
  constexpr double kLeanAllowance = 1.5;
  const int stopping = chances.count();
  for (const Meeting& meeting : meetings) {
    if (meeting.results->stopping_lean != 0)
      chances.Add(stopping, meeting, kLeanAllowance * meeting.results->stopping_lean);
  }
  return information.SpreadFrom(chances.Columns(strengths.size()));
}

std::vector<Rating> RateConnected(int players, std::vector<Meeting> meetings,
                                  std::optional<int> anchor) {
  // The prior: one drawn game more between any two players of different groups that met.
  const PlayerGroups groups = GroupsOf(players, meetings, /*by_score=*/true);
  for (Meeting& meeting : meetings) {
    if (groups.Together(meeting.engine, meeting.opponent)) continue;
    meeting.won += 0.5;
    meeting.lost += 0.5;
  }
  const VectorXd strengths = FitStrengths(players, meetings);
  const Spread spread = IntervalSpread(meetings, strengths);
  const double origin = anchor ? strengths[*anchor] : strengths.mean();
  Eigen::RowVectorXd origin_spread = spread.colwise().mean();
  if (anchor) origin_spread = spread.row(*anchor);
  const std::vector<Rating::Bound> bounds = groups.Bounds(anchor);
  std::vector<Rating> ratings(players);
  for (int i = 0; i < players; ++i) {
    ratings[i] = {(strengths[i] - origin) * kEloPerLogit,
                  (spread.row(i) - origin_spread).norm() * kEloPerLogit, bounds[i]};
  }
  return ratings;
}

}  // namespace

std::vector<std::optional<Rating>> FitRatings(int engines,
                                              const std::vector<PairingResults>& pairings,
                                              std::optional<int> anchor) {
  std::vector<std::optional<Rating>> ratings(engines);
  std::vector<Meeting> meetings = MeetingsOf(pairings);
  if (meetings.empty()) return ratings;
  const PlayerGroups connected = GroupsOf(engines, meetings, /*by_score=*/false);
  const int member = anchor.value_or(connected.Largest());
  if (connected.SizeOf(member) < 2) return ratings;

  std::vector<int> places(engines, -1);
  int players = 0;
  for (int i = 0; i < engines; ++i) {
    if (connected.Together(i, member)) places[i] = players++;
  }
  std::erase_if(meetings, [&](const Meeting& meeting) { return places[meeting.engine] < 0; });
  for (Meeting& meeting : meetings) {
    meeting.engine = places[meeting.engine];
    meeting.opponent = places[meeting.opponent];
  }
  if (anchor) anchor = places[*anchor];
  const std::vector<Rating> rated = RateConnected(players, std::move(meetings), anchor);
  for (int i = 0; i < engines; ++i) {
    if (places[i] >= 0) ratings[i] = rated[places[i]];
  }
  return ratings;
}

}  // namespace leitai
