// Network addresses, as users write them.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace leitai {

struct HostAndPort {
  // "head:7464" or "[::1]:7464".
  static absl::StatusOr<HostAndPort> Parse(std::string_view text);

  std::string Text() const;
  bool is_loopback() const;

  // Without brackets.
  std::string host;
  int port = 0;
};

}  // namespace leitai
