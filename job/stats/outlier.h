// Tells machines whose games end in forfeits from the chance that gives some of them more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace leitai {

struct FaultCount {
  double rate() const { return trials == 0 ? 0 : static_cast<double>(faults) / trials; }
  FaultCount operator+(FaultCount other) const {
    return {faults + other.faults, trials + other.trials};
  }
  FaultCount operator-(FaultCount other) const {
    return {faults - other.faults, trials - other.trials};
  }

  uint64_t faults = 0;
  uint64_t trials = 0;
};

// Whether `own` has faults, at three times the rate of the rest or more. Here and below, `all`
// includes it.
bool IsFarAbove(FaultCount own, FaultCount all);

// Whether one of `workers` is far above the rest, and chance would single out any of them in this
// way in less than `level` of single looks. The trials are games.
bool StandsOut(FaultCount own, FaultCount all, uint64_t workers, double level);

// How many of the first machines, which are sorted by falling rate, are together far above the
// rest. However often it is asked, a fleet of equal machines gives more than 0 in less than one job
// of 1,000. The trials must be independent, and machines without faults may be left out.
size_t CountOutliers(std::span<const FaultCount> worst_first, FaultCount all, uint64_t machines);

}  // namespace leitai
