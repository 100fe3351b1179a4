#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace leitai {

// How fast a slot is, for scaling clocks. It is measured in the slot before each pair, while the
// other slots play, and so at the worker's real concurrency. Not thread-safe.
class MachineSpeed {
 public:
  // The reference machine's speed over ours, averaged over the last few calls. Takes some tens of
  // milliseconds, and longer the first time.
  double MeasureSlowness();

 private:
  std::vector<uint64_t> table_;
  std::optional<double> slowness_;
};

}  // namespace leitai
