// What a bisection's finished jobs show.
#pragma once

#include <optional>
#include <span>

#include "job/kinds/bisect/search.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// A match or a speed job between two commits of the range.
struct Batch {
  int from = 0;
  int to = 0;
  const v1::Job* job = nullptr;
};

// What the later commit lost: the share of the points by which it fell short of half, or the
// logarithm of its time ratio.
std::optional<Estimate> LossIn(const Batch& batch);

// Of a pair's score about an even one, over all the matches.
double PairVariance(std::span<const Batch> batches);

// Adds the finding, the belief, the comparisons and their warnings to the job's report.
void DescribeBisection(const v1::JobSpec& spec, const BisectEvidence& evidence,
                       const BisectMove& move, std::span<const Batch> batches, v1::Job& job);

}  // namespace leitai
