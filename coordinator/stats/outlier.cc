#include "coordinator/stats/outlier.h"

#include <boost/math/special_functions/beta.hpp>

namespace leitai {

bool StandsOut(FaultCount own, FaultCount all, uint64_t workers) {
  if (own.faults == 0 || own.games >= all.games) return false;
  const auto faults = static_cast<double>(own.faults);
  const auto other_faults = static_cast<double>(all.faults - own.faults);
  if (faults / own.games < 3 * other_faults / (all.games - own.games)) return false;
  // If all were alike, each fault would be this worker's with the chance that a game is. A pair's
  // two games often fail together, so they count as one.
  const double share = static_cast<double>(own.games) / all.games;
  return boost::math::ibeta(faults / 2, other_faults / 2 + 1, share) * workers < 0.001;
}

}  // namespace leitai
