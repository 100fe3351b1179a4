#include "job/stats/bisection.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace leitai {
namespace {

constexpr double kSizeRatio = 1.25;
constexpr double kSlidePrior = 0.05;
constexpr int kMinSlideCommits = 4;

// The loss is shared evenly by the commits after `from`, up to `to`.
struct LossHypothesis {
  int from;
  int to;
  double log_weight = 0;
  double size = 0;
};

// The whole range, its halves, quarters and eighths, and the runs that straddle two of those.
std::vector<LossHypothesis> Slides(int from, int to) {
  std::vector<LossHypothesis> slides;
  const int commits = to - from;
  for (int parts = 1; parts <= 8 && commits >= kMinSlideCommits * parts; parts *= 2) {
    for (int half = 0; half + 2 <= 2 * parts; ++half) {
      slides.push_back({from + commits * half / (2 * parts),
                        from + commits * (half + 2) / (2 * parts),
                        std::log(kSlidePrior / (2 * parts - 1) / parts / 2)});
    }
  }
  return slides;
}

}  // namespace

LossSizes::LossSizes(double smallest, double largest) : sizes_{smallest} {
  while (sizes_.back() * kSizeRatio <= largest) sizes_.push_back(sizes_.back() * kSizeRatio);
}

LossSizes::Fit LossSizes::Weigh(const Evidence& evidence) const {
  double best = -HUGE_VAL;
  for (const double size : sizes_) best = std::max(best, evidence.LogLikelihoodRatio(size));
  double total = 0;
  double moment = 0;
  for (const double size : sizes_) {
    const double weight = std::exp(evidence.LogLikelihoodRatio(size) - best);
    total += weight;
    moment += weight * size;
  }
  return {best + std::log(total / static_cast<double>(sizes_.size())), moment / total};
}

LossBelief LocateLoss(int from, int to, const std::vector<bool>& suspected,
                      std::span<const Difference> losses, const LossSizes& sizes) {
  std::vector<int> suspects_up_to(to + 1);
  for (int commit = from + 1; commit <= to; ++commit)
    suspects_up_to[commit] = suspects_up_to[commit - 1] + (suspected[commit] ? 1 : 0);
  const auto suspects_in = [&](int after, int last) {
    return after < last ? suspects_up_to[last] - suspects_up_to[after] : 0;
  };

  std::vector<LossHypothesis> hypotheses = Slides(from, to);
  std::erase_if(hypotheses, [&](const LossHypothesis& slide) {
    return suspects_in(slide.from, slide.to) < kMinSlideCommits;
  });
  for (int commit = from + 1; commit <= to; ++commit) {
    if (suspected[commit])
      hypotheses.push_back(
          {commit - 1, commit, std::log((1 - kSlidePrior) / suspects_in(from, to))});
  }
  for (LossHypothesis& hypothesis : hypotheses) {
    LossSizes::Evidence evidence;
    for (const Difference& loss : losses) {
      const double seen =
          suspects_in(std::max(loss.from, hypothesis.from), std::min(loss.to, hypothesis.to));
      if (seen > 0 && loss.from >= from && loss.to <= to)
        evidence.Add(loss.estimate, seen / suspects_in(hypothesis.from, hypothesis.to));
    }
    const LossSizes::Fit fit = sizes.Weigh(evidence);
    hypothesis.log_weight += fit.log_bayes_factor;
    hypothesis.size = fit.mean_size;
  }

  const double best = std::ranges::max(hypotheses, {}, &LossHypothesis::log_weight).log_weight;
  double total = 0;
  for (const LossHypothesis& hypothesis : hypotheses)
    total += std::exp(hypothesis.log_weight - best);
  LossBelief belief{std::vector<double>(suspected.size()), std::vector<double>(suspected.size())};
  double likeliest_slide = 0;
  for (const auto& [after, last, log_weight, size] : hypotheses) {
    const double chance = std::exp(log_weight - best) / total;
    if (last - after == 1) belief.size += chance * size;
    for (int commit = after + 1; commit <= last; ++commit)
      belief.share[commit] += suspected[commit] ? chance / suspects_in(after, last) : 0;
    (last - after == 1 ? belief.culprit[last] : belief.slide) += chance;
    if (last - after == 1 || chance <= likeliest_slide) continue;
    likeliest_slide = chance;
    belief.slide_size = size;
    belief.slide_from = after;
    belief.slide_to = last;
  }
  belief.size = belief.slide < 1 ? belief.size / (1 - belief.slide) : 0;
  return belief;
}

}  // namespace leitai
