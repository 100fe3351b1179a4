#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>

#include "base/time.h"
#include "job/report/report.h"

namespace leitai {

// A job's recent rate, and the time that is left at that rate.
class Pace {
 public:
  // Takes how far the job is now, and gives ", 41.2 games/s, 4 s left", or as much of that as is
  // known. A wait is no part of the rate after it.
  std::string Note(const Extent& extent, bool is_waiting, TimePoint now);

 private:
  bool was_waiting_ = false;
  // What was done at recent times.
  std::deque<std::pair<TimePoint, uint64_t>> samples_;
};

}  // namespace leitai
