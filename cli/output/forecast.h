#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "base/time.h"
#include "job/report/report.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Guesses how long a job will take: from its clocks before any game has ended, or else from the
// rate of its first results.
class Forecast {
 public:
  // `slots` gives those of the workers that there are now.
  explicit Forecast(std::function<int()> slots) : slots_(std::move(slots)) {}

  // Gives the time that is left, once, as soon as it is known to be over a minute.
  std::optional<Duration> Note(const v1::Job& job, const Extent& extent, TimePoint now);

 private:
  std::optional<Duration> ByClocks(const v1::Job& job, uint64_t games);

  std::function<int()> slots_;
  bool has_tried_clocks_ = false;
  bool is_given_ = false;
  // When it first saw the job get on, and how far the job then was.
  std::optional<std::pair<TimePoint, uint64_t>> start_;
};

}  // namespace leitai
