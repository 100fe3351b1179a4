#include "engine/game/time_control.h"

#include <algorithm>

#include "base/text.h"

namespace leitai {
namespace {

absl::StatusOr<Duration> ParseBaseTime(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return ParseDuration(text, BareNumber::kSeconds);
  ASSIGN_OR_RETURN(const int64_t minutes, ParseInt(text.substr(0, colon), 0, 1440));
  ASSIGN_OR_RETURN(const Duration rest,
                   ParseDuration(text.substr(colon + 1), BareNumber::kSeconds));
  return std::chrono::minutes(minutes) + rest;
}

absl::StatusOr<TimeControl> ParseTimeControlParts(std::string_view text) {
  TimeControl control;
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    ASSIGN_OR_RETURN(control.period_moves, ParseInt(text.substr(0, slash), 1, 1000));
    text.remove_prefix(slash + 1);
  }
  if (const size_t plus = text.find('+'); plus != std::string_view::npos) {
    ASSIGN_OR_RETURN(control.increment, ParseDuration(text.substr(plus + 1), BareNumber::kSeconds));
    text = text.substr(0, plus);
  }
  ASSIGN_OR_RETURN(control.base, ParseBaseTime(text));
  // With no base time, each side starts with one increment.
  if (control.base == 0s && control.period_moves == 0) control.base = control.increment;
  if (control.base > kMaxDuration) return BadInput("the base time must be at most a week");
  if (control.base < 1ms) return BadInput("the base time must be at least 1 ms");
  return control;
}

// Never with an exponent, which Parse does not take.
std::string PlainSeconds(Duration time) {
  std::string text = fmt::format("{}.{:09}", time / 1s, (time % 1s).count());
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

absl::StatusOr<TimeControl> TimeControl::Parse(std::string_view text) {
  absl::StatusOr<TimeControl> control = ParseTimeControlParts(Trim(text));
  if (control.ok()) return control;
  return BadInput("{} is not a time control such as 10+0.1 or 40/60, in seconds: {}", Quoted(text),
                  MessageOf(control.status()));
}

std::string TimeControl::Text() const {
  std::string text = period_moves > 0 ? fmt::format("{}/", period_moves) : "";
  text += PlainSeconds(base);
  if (increment > Duration::zero()) text += "+" + PlainSeconds(increment);
  return text;
}

void Clock::Charge(Duration spent) {
  remaining_ += control_.increment - spent;
  if (moves_to_go_ > 0 && --moves_to_go_ == 0) {
    remaining_ += control_.base;
    moves_to_go_ = control_.period_moves;
  }
  remaining_ = std::min(remaining_, 2 * kMaxDuration);
}

}  // namespace leitai
