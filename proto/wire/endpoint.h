#pragma once

#include <cstdint>
#include <string>

namespace leitai {

// How to reach a coordinator.
struct Endpoint {
  enum class Tls : uint8_t {
    kOff,
    // If the coordinator has it. That is only for loopback, where no one else can listen in.
    kIfOffered,
    kRequired,
  };

  // HOST:PORT, or a private socket's name.
  std::string address;
  std::string token;
  Tls tls = Tls::kOff;
  // The certificates to trust, as PEM. If it is empty, they are the one whose fingerprint is in the
  // token, and the system's authorities.
  std::string tls_roots;
};

}  // namespace leitai
