#include "cli/output/pace.h"

#include <algorithm>
#include <cmath>

#include "job/report/figures.h"

namespace leitai {
namespace {

// The rate is taken over this many changes of the count.
constexpr size_t kRateSamples = 150;

}  // namespace

std::string Pace::Note(const Extent& extent, bool is_waiting, TimePoint now) {
  if (std::exchange(was_waiting_, is_waiting) && !is_waiting) samples_.clear();
  // A workflow's next job starts from nothing.
  if (!samples_.empty() && extent.done < samples_.back().second) samples_.clear();
  if (samples_.empty() || samples_.back().second != extent.done)
    samples_.emplace_back(now, extent.done);
  if (samples_.size() > kRateSamples) samples_.pop_front();
  const auto [then, done_then] = samples_.front();
  if (extent.done <= done_then) return "";
  const double rate = (extent.done - done_then) / Seconds(now - then);
  // Nobody thinks in thousandths of a generation a second.
  std::string text = rate < 0.1 ? "" : fmt::format(", {} {}s/s", ShortNumber(rate), extent.noun);
  // Counted from the last step, so that it does not grow during a long one.
  const TimePoint last = samples_.back().first;
  const double left =
      extent.left * Seconds(last - then) / (extent.done - done_then) - Seconds(now - last);
  if (left <= 0) return text;
  return fmt::format("{}, {}{} left", text, extent.is_open_ended ? "about " : "",
                     DurationText(FromSeconds(std::min(std::ceil(left), 1e9))));
}

}  // namespace leitai
