#include "engine/standalone/gomocup_limits.h"

#include <algorithm>

#include "base/text.h"

namespace leitai::standalone {

bool GomocupLimits::Has(std::string_view key) {
  return key == "timeout_turn" || key == "timeout_match" || key == "time_left" ||
         key == "max_depth" || key == "max_node";
}

absl::Status GomocupLimits::Set(std::string_view key, std::string_view value) {
  ASSIGN_OR_RETURN(const int64_t number, At(key, ParseInt(value, INT64_MIN, INT64_MAX)));
  const Duration time = std::clamp<int64_t>(number, 0, Millis(kMaxDuration)) * 1ms;
  const std::optional<int64_t> count = number > 0 ? std::optional(number) : std::nullopt;
  if (key == "timeout_turn") turn_ = time;
  if (key == "timeout_match") match_ = time;
  if (key == "time_left") {
    left_ = time;
    told_since_move_ = true;
  }
  if (key == "max_node") nodes_ = count;
  if (key == "max_depth") depth_ = count > kMaxDepth ? kMaxDepth : count;
  return absl::OkStatus();
}

void GomocupLimits::NewGame() {
  spent_ = {};
  // What was left after the last move belongs to the last game.
  if (!told_since_move_) left_.reset();
}

void GomocupLimits::Charge(Duration time) {
  spent_ += time;
  told_since_move_ = false;
  if (left_) *left_ -= time;
}

Limits GomocupLimits::ForMove() const {
  constexpr Duration kDefaultTurn = 5s;
  Limits limits{.depth = depth_, .nodes = nodes_, .move_time = turn_};
  if (match_ ? *match_ > Duration::zero() : left_.has_value()) {
    const Duration left = std::max(left_ ? *left_ : *match_ - spent_, Duration::zero());
    // The manager's word for no limit, 2147483647, was cut to kMaxDuration.
    if (left < kMaxDuration / 2) limits.clock.emplace(TimeControl{.base = left});
  }
  if (!limits.any()) limits.move_time = kDefaultTurn;
  return limits;
}

}  // namespace leitai::standalone
