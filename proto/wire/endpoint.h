#pragma once

#include <optional>
#include <string>

namespace leitai {

// How to reach a coordinator.
struct Endpoint {
  // HOST:PORT, or a private socket's name.
  std::string address;
  std::string token;
  // With TLS: the certificates to trust, as PEM, or empty for the system's.
  std::optional<std::string> tls_roots;
};

}  // namespace leitai
