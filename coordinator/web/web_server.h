#pragma once

#include <memory>
#include <optional>

#include "base/address.h"
#include "base/certificate.h"
#include "coordinator/core/coordinator.h"

namespace leitai {

// A coordinator's HTTP routes, which are served until it is destroyed. Beyond loopback, all but
// /healthz need a reader's token.
class WebServer {
 public:
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(Coordinator& coordinator,
                                                          const HostAndPort& address,
                                                          const std::optional<Certificate>& tls);
  virtual ~WebServer() = default;

  virtual int port() const = 0;
};

}  // namespace leitai
