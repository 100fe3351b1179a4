#include "job/kinds/bisect/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace leitai {
namespace {

constexpr double kWantedConfidence = 0.95;

// By Ville's inequality, these bound the chances of finding a loss where there is none, and of
// missing one of the smallest size, however often the ends are looked at.
constexpr double kFalseLossRate = 0.04;
constexpr double kMissedLossRate = 0.05;

// Whether `to` lost against `from`. The answer stays as it was when the batches first gave one.
std::optional<bool> EndsDiffer(int from, int to, std::span<const Difference> losses,
                               const LossSizes& sizes) {
  LossSizes::Evidence evidence;
  for (const Difference& loss : losses) {
    if (loss.from != from || loss.to != to) continue;
    evidence.Add(loss.estimate);
    if (sizes.Weigh(evidence).log_bayes_factor >= -std::log(kFalseLossRate)) return true;
    if (evidence.LogLikelihoodRatio(sizes.smallest()) <= std::log(kMissedLossRate)) return false;
  }
  return std::nullopt;
}

// Whether batches between these two commits themselves speak for a loss.
bool IsSeenDirectly(int from, int to, std::span<const Difference> losses) {
  LossSizes::Evidence evidence;
  for (const Difference& loss : losses) {
    if (loss.from == from && loss.to == to) evidence.Add(loss.estimate);
  }
  return evidence.sum > 2 * std::sqrt(evidence.weight);
}

// A batch tells most if the loss is as likely to lie between its commits as not. Of spans that do
// about as well, it takes one that needs no build. `chances` has the chance up to each stop.
std::pair<int, int> HalvingSpan(const std::vector<int>& stops, const std::vector<double>& chances,
                                const std::vector<bool>& built) {
  constexpr double kBuildCost = 0.04;
  std::pair<int, int> best;
  double least = HUGE_VAL;
  for (size_t first = 0; first + 1 < stops.size(); ++first) {
    const size_t middle =
        std::lower_bound(chances.begin() + first + 1, chances.end() - 1, chances[first] + 0.5) -
        chances.begin();
    for (size_t last = std::max(first + 1, middle - 1);
         last <= std::min(middle + 1, stops.size() - 1); ++last) {
      const double cost = std::abs(chances[last] - chances[first] - 0.5) +
                          (built[stops[first]] ? 0 : kBuildCost) +
                          (built[stops[last]] ? 0 : kBuildCost);
      if (cost >= least) continue;
      least = cost;
      best = {stops[first], stops[last]};
    }
  }
  return best;
}

BisectMove SearchBetween(const BisectEvidence& evidence, int from, int to, double smallest) {
  const LossSizes sizes(smallest, evidence.largest);
  const auto suspects =
      std::count(evidence.suspected.begin() + from + 1, evidence.suspected.begin() + to + 1, true);
  const std::optional<bool> differ =
      suspects == 0 ? false : EndsDiffer(from, to, evidence.losses, sizes);
  if (!differ) return {.from = from, .to = to};
  if (!*differ) return {v1::BISECT_FINDING_NO_LOSS, from, to};

  const LossBelief belief = LocateLoss(from, to, evidence.suspected, evidence.losses, sizes);
  BisectMove move{.size = belief.size, .belief = belief.share};
  if (belief.slide >= kWantedConfidence)
    return {v1::BISECT_FINDING_SLIDE, belief.slide_from, belief.slide_to, belief.slide,
            belief.slide_size,        belief.share};

  // Batches go after the single commits that are still believed in, even while a slide is likelier:
  // it is by ruling those out that a slide is shown. `stops` are the commits that can end a batch.
  const auto sum_of = [](const std::vector<double>& values, int after, int last) {
    return std::reduce(values.begin() + after + 1, values.begin() + last + 1);
  };
  std::vector<int> stops = {from};
  std::vector<double> chances = {0};
  double likeliest = -1;
  for (int commit = from + 1; commit <= to; ++commit) {
    if (!evidence.playable[commit]) continue;
    const double chance = sum_of(belief.culprit, stops.back(), commit) / (1 - belief.slide);
    if (chance > likeliest) {
      likeliest = chance;
      move.from = stops.back();
      move.to = commit;
    }
    stops.push_back(commit);
    chances.push_back(chances.back() + chance);
  }
  if (likeliest < 0.5) {
    std::tie(move.from, move.to) = HalvingSpan(stops, chances, evidence.built);
    return move;
  }
  const bool is_one = move.to - move.from == 1;
  move.confidence = sum_of(is_one ? belief.culprit : belief.share, move.from, move.to);
  if (move.confidence >= kWantedConfidence && IsSeenDirectly(move.from, move.to, evidence.losses))
    move.finding = is_one ? v1::BISECT_FINDING_COMMIT : v1::BISECT_FINDING_SUSPECTS;
  return move;
}

}  // namespace

BisectMove NextBisectMove(const BisectEvidence& evidence) {
  BisectMove whole = SearchBetween(evidence, evidence.from, evidence.to, evidence.smallest);
  if (whole.finding != v1::BISECT_FINDING_SLIDE) return whole;

  // Two bad commits, one in each half, look like a slide. So a half must look like one too.
  const auto playable_near = [&](int commit, int step) {
    while (!evidence.playable[commit]) commit += step;
    return commit;
  };
  const int from = playable_near(whole.from, -1);
  const int to = playable_near(whole.to, 1);
  const int middle = playable_near((from + to) / 2, 1);
  if (middle == to) return whole;
  for (const auto& [first, last] : {std::pair(from, middle), std::pair(middle, to)}) {
    BisectMove half =
        SearchBetween(evidence, first, last, std::max(evidence.smallest / 2, whole.size / 4));
    if (half.finding == v1::BISECT_FINDING_SLIDE) break;
    if (half.finding == v1::BISECT_FINDING_NO_LOSS) continue;
    if (half.belief.empty())
      half = {.from = first, .to = last, .size = whole.size / 2, .belief = whole.belief};
    return half;
  }
  return whole;
}

}  // namespace leitai
