#pragma once

#include <optional>
#include <string_view>

#include "engine/game/engine.h"

namespace leitai::standalone {

// The limits that a Gomocup manager sets with INFO.
class GomocupLimits {
 public:
  // `key` is in small letters, here and below.
  static bool Has(std::string_view key);
  absl::Status Set(std::string_view key, std::string_view value);

  // These keep the clock for a manager that sends no `time_left`.
  void NewGame();
  void Charge(Duration time);

  Limits ForMove() const;

 private:
  std::optional<int> depth_;
  std::optional<int64_t> nodes_;
  std::optional<Duration> turn_;
  // Zero is no limit.
  std::optional<Duration> match_;
  // As the manager last told it, less what has been spent since.
  std::optional<Duration> left_;
  bool told_since_move_ = false;
  Duration spent_{};
};

}  // namespace leitai::standalone
