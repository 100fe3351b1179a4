#include "job/kinds/bisect/batches.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "job/kinds/build/commit_line.h"
#include "job/spec/remark.h"
#include "job/stats/elo.h"
#include "job/stats/student.h"

namespace leitai {
namespace {

// Sums over pairs of how far each fell short of an even score. They begin with one pair of a wide
// spread, since a few pairs may by chance show none.
struct Shortfalls {
  void Add(const v1::Job& match) {
    if (match.tournament().pairings().empty()) return;
    const auto& counts = match.tournament().pairings(0).pentanomial();
    for (int i = 0; i < counts.size(); ++i) {
      const auto count = static_cast<double>(counts[i]);
      pairs += count;
      sum += count * (2 - i) / 4;
      squares += count * (2 - i) * (2 - i) / 16;
    }
  }

  double Variance() const { return (squares + 0.125) / (pairs + 1); }

  double pairs = 0;
  double sum = 0;
  double squares = 0;
};

// All the batches between two commits as one figure. Nothing if there is none.
std::optional<v1::Comparison> Pooled(const v1::JobSpec& spec, int from, int to,
                                     std::span<const Batch> batches) {
  v1::Comparison pooled;
  LossSizes::Evidence times;
  Shortfalls games;
  for (const Batch& batch : batches) {
    if (batch.from != from || batch.to != to) continue;
    games.Add(*batch.job);
    if (const v1::EngineSpeed* timing = TimingOf(*batch.job)) times.Add(LogRatioOf(*timing));
    pooled.set_count(pooled.count() +
                     (batch.job->has_speed() ? batch.job->units() : batch.job->games()));
    pooled.set_job(batch.job->id());
  }
  pooled.set_base(spec.range().commits(from).hash());
  pooled.set_commit(spec.range().commits(to).hash());
  if (times.weight > 0) {
    pooled.set_size(std::exp(times.sum / times.weight));
    pooled.set_size_error(pooled.size() * std::sinh(kZ95 / std::sqrt(times.weight)));
    return pooled;
  }
  if (games.pairs == 0) return std::nullopt;
  // With one drawn pair more, so that a clean sweep has a finite figure.
  const double shortfall = games.sum / (games.pairs + 1);
  const double reach = kZ95 * std::sqrt((games.Variance() - shortfall * shortfall) / games.pairs);
  pooled.set_size(EloOfScore(0.5 - shortfall));
  pooled.set_size_error(
      (EloOfScore(0.5 - shortfall + reach) - EloOfScore(0.5 - shortfall - reach)) / 2);
  return pooled;
}

void AddSuspects(const v1::JobSpec& spec, const BisectMove& move, v1::BisectReport& report) {
  std::vector<int> commits(move.belief.size());
  std::iota(commits.begin(), commits.end(), 0);
  const bool is_run =
      move.finding == v1::BISECT_FINDING_SLIDE || move.finding == v1::BISECT_FINDING_SUSPECTS;
  if (is_run) {
    commits = {commits.begin() + move.from + 1, commits.begin() + move.to + 1};
  } else {
    std::ranges::stable_sort(commits, std::greater(),
                             [&](int commit) { return move.belief[commit]; });
  }
  double held = 0;
  for (const int commit : commits) {
    if (!is_run && held >= 0.95) break;
    if (move.belief[commit] == 0) continue;
    held += move.belief[commit];
    v1::Suspect& suspect = *report.add_suspects();
    suspect.set_commit(spec.range().commits(commit).hash());
    suspect.set_subject(spec.range().commits(commit).subject());
    suspect.set_probability(move.belief[commit]);
  }
}

// Whether the ends differ by clearly more than the suspects account for.
bool LeavesMuchOfTheLoss(const v1::BisectReport& report, bool is_speed) {
  if (!report.has_across()) return false;
  const v1::Comparison& ends = report.ends();
  const v1::Comparison& across = report.across();
  const double rest = is_speed ? ends.size() - across.size() : across.size() - ends.size();
  const double found = is_speed ? across.size() - 1 : -across.size();
  return rest > found / 4 && rest > 1.6 * std::hypot(ends.size_error(), across.size_error());
}

}  // namespace

std::optional<Estimate> LossIn(const Batch& batch) {
  if (const v1::EngineSpeed* timing = TimingOf(*batch.job)) {
    // Any other build is a little faster or slower, and a large ratio varies with the machine's
    // load.
    Estimate time = LogRatioOf(*timing);
    time.variance += std::pow(0.005, 2) + std::pow(0.1 * time.value, 2);
    return time;
  }
  Shortfalls games;
  games.Add(*batch.job);
  if (games.pairs == 0) return std::nullopt;
  return Estimate{games.sum / games.pairs, games.Variance() / games.pairs};
}

double PairVariance(std::span<const Batch> batches) {
  Shortfalls games;
  for (const Batch& batch : batches) games.Add(*batch.job);
  return games.Variance();
}

void DescribeBisection(const v1::JobSpec& spec, const BisectEvidence& evidence,
                       const BisectMove& move, std::span<const Batch> batches, v1::Job& job) {
  v1::BisectReport& report = *job.mutable_bisect();
  report.set_finding(move.finding);
  report.mutable_belief()->Assign(move.belief.begin(), move.belief.end());
  AddSuspects(spec, move, report);
  for (const Batch& batch : batches) {
    if (const auto alone = Pooled(spec, batch.from, batch.to, {&batch, 1}))
      *report.add_batches() = *alone;
    if (const v1::EngineSpeed* timing = TimingOf(*batch.job)) report.set_depth(timing->depth());
  }
  if (const auto ends = Pooled(spec, evidence.from, evidence.to, batches))
    *report.mutable_ends() = *ends;
  if (move.finding == v1::BISECT_FINDING_UNSPECIFIED || move.finding == v1::BISECT_FINDING_NO_LOSS)
    return;
  report.set_confidence(move.confidence);
  if (move.finding == v1::BISECT_FINDING_SLIDE) return;
  if (move.finding == v1::BISECT_FINDING_COMMIT)
    report.set_commit(spec.range().commits(move.to).hash());
  if (const auto across = Pooled(spec, move.from, move.to, batches))
    *report.mutable_across() = *across;
  if (LeavesMuchOfTheLoss(report, spec.bisect().by() == v1::MEASURE_SPEED))
    AddRemark(Warning("other_losses",
                      "the range lost clearly more than this accounts for; bisect the commits "
                      "before and after it too"),
              job);
}

}  // namespace leitai
