#include "base/system/address.h"

#include "base/text.h"

namespace leitai {

absl::StatusOr<HostAndPort> HostAndPort::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const absl::StatusOr<int64_t> port = ParseInt(text.substr(colon + 1), 0, 65535);
  if (colon == std::string_view::npos || host.empty() || !port.ok() ||
      host.find_first_of(bracketed ? "/[] " : "/[] :") != std::string_view::npos) {
    return BadInput("{} is not HOST:PORT, such as 127.0.0.1:7464 or [::1]:7464", Quoted(text));
  }
  return HostAndPort{std::string(host), static_cast<int>(*port)};
}

std::string HostAndPort::Text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool HostAndPort::is_loopback() const {
  return host == "localhost" || host == "::1" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace leitai
