#include "job/report/figures.h"

#include <cmath>

#include <fmt/format.h>

#include "google/protobuf/util/time_util.h"

namespace leitai {

std::string Thousands(uint64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string ShortNumber(double number) {
  if (number < 999.5) return fmt::format("{:.3g}", number);
  char unit = ' ';
  for (const char larger : {'k', 'M', 'G', 'T'}) {
    if (number < 999.5) break;
    number /= 1000;
    unit = larger;
  }
  return fmt::format("{:.{}f}{}", number, number < 9.995 ? 2 : number < 99.95 ? 1 : 0, unit);
}

std::string SignedNumber(double number) {
  return std::abs(number) < 0.05 ? "0.0" : fmt::format("{:+.1f}", number);
}

std::string Percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string TimeText(const google::protobuf::Timestamp& time) {
  return google::protobuf::util::TimeUtil::ToString(time);
}

}  // namespace leitai
