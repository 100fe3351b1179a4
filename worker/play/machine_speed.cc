#include "worker/play/machine_speed.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/random.h"
#include "base/time.h"

namespace leitai {
namespace {

// This work and its reference time never change, so that clocks mean the same under every release.
// That is why it is no engine's search. Like one, it mixes hashing, table look-ups and branches
// that cannot be predicted.
constexpr size_t kTableEntries = 1 << 17;
constexpr int kStepsInARound = 50'000;
constexpr Duration kReferenceRound = std::chrono::microseconds(1400);

void WorkOneRound(std::vector<uint64_t>& table) {
  uint64_t state = table.front();
  for (int step = 0; step < kStepsInARound; ++step) {
    state = Random(state + step).Next();
    uint64_t& entry = table[state % kTableEntries];
    for (uint64_t bits = (entry ^ state) >> 61; bits != 0; bits &= bits - 1) entry += state * bits;
    state ^= entry;
  }
}

}  // namespace

double MachineSpeed::MeasureSlowness() {
  table_.resize(kTableEntries);
  const TimePoint start = Now();
  int rounds = 0;
  for (; Now() - start < (slowness_ ? 40ms : 400ms); ++rounds) WorkOneRound(table_);
  // A measurement in which the worker was suspended must not give absurd clocks.
  const double measured =
      std::clamp(Seconds(Now() - start) / Seconds(rounds * kReferenceRound), 0.1, 50.0);
  slowness_ = slowness_ ? (3 * *slowness_ + std::min(measured, 2 * *slowness_)) / 4 : measured;
  return std::round(*slowness_ * 1000) / 1000;
}

}  // namespace leitai
