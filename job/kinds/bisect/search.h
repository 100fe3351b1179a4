// A bisection's next move, from the comparisons that it has. Commits go by their places in the
// range. docs/history.md has the method.
#pragma once

#include <span>
#include <vector>

#include "job/stats/bisection.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

struct BisectEvidence {
  // The ends.
  int from = 0;
  int to = 0;
  // For each commit: whether it may be playable, whether it is built, and whether it may have
  // changed the program.
  std::vector<bool> playable;
  std::vector<bool> built;
  std::vector<bool> suspected;
  // What the later commit of each batch lost, in the order of play.
  std::vector<Difference> losses;
  // The range of losses to look for.
  double smallest = 0;
  double largest = 0;
};

struct BisectMove {
  // Unspecified while it wants another batch.
  v1::BisectFinding finding = v1::BISECT_FINDING_UNSPECIFIED;
  // The two commits of that batch; or those between which the finding lies.
  int from = 0;
  int to = 0;
  double confidence = 0;
  // The loss that the batch should be able to show; 0 while the ends are being compared.
  double size = 0;
  // As LossBelief's `share`. Empty while the ends are being compared.
  std::vector<double> belief;
};

BisectMove NextBisectMove(const BisectEvidence& evidence);

}  // namespace leitai
