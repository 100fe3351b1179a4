#include "base/time.h"

#include <array>

#include "base/text.h"

namespace leitai {

absl::StatusOr<Duration> ParseDuration(std::string_view text, BareNumber bare) {
  static constexpr std::array<std::pair<std::string_view, double>, 7> kUnits = {
      {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}};
  const std::string word = Lower(Trim(text));
  const size_t digits = std::min(word.find_first_not_of("0123456789."), word.size());
  const std::optional<double> number = ToDouble(word.substr(0, digits));
  const std::string_view unit = Trim(std::string_view(word).substr(digits));
  for (const auto& [name, seconds] : kUnits) {
    if (!number || unit != name) continue;
    if (unit.empty() && bare == BareNumber::kRefused && *number != 0) {
      return BadInput("{} needs a unit: write {}ms or {}s", Quoted(text), word, word);
    }
    if (*number * seconds > Seconds(kMaxDuration)) {
      return BadInput("{} is longer than a week, which is the limit", Quoted(text));
    }
    return FromSeconds(*number * seconds);
  }
  return BadInput("{} is not a time such as 100ms, 1.5s or 2m", Quoted(text));
}

std::string DurationText(Duration time) {
  const double seconds = Seconds(time);
  if (seconds < 0.9995e-6) return fmt::format("{} ns", time.count());
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 99.5) return fmt::format("{:.3g} s", seconds);
  const int64_t whole = std::chrono::round<std::chrono::seconds>(time).count();
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace leitai
