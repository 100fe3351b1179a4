#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/status.h"

namespace leitai {

using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::steady_clock::time_point;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

// The longest time that a user may give, which keeps sums of times far from overflow.
inline constexpr Duration kMaxDuration = std::chrono::hours(24 * 7);

inline TimePoint Now() { return std::chrono::steady_clock::now(); }
inline double Seconds(Duration time) { return std::chrono::duration<double>(time).count(); }
inline int64_t Millis(Duration time) { return time / 1ms; }
inline Duration FromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

// What a number without a unit means.
enum class BareNumber : uint8_t { kRefused, kSeconds };

// Reads "100ms", "1.5s", "2m" or "1h".
absl::StatusOr<Duration> ParseDuration(std::string_view text,
                                       BareNumber bare = BareNumber::kRefused);

// For people, to about three digits: "740 ns", "12.5 ms", "3m 20s".
std::string DurationText(Duration time);

}  // namespace leitai
