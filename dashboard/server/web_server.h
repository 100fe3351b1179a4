#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/system/address.h"
#include "base/system/certificate.h"
#include "coordinator/core/coordinator.h"
#include "dashboard/server/route.h"
#include "dashboard/server/visitors.h"

namespace leitai {

struct WebOptions {
  // Port 0 takes any that is free.
  HostAndPort address;
  // As Visitors takes them.
  std::vector<std::string> names;
  // Gives the routes beside /metrics, /healthz and /livez.
  RouteMaker make_routes;
};

// A coordinator's HTTP routes, which are served until it is destroyed.
class WebServer {
 public:
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(Coordinator& coordinator,
                                                          const std::string& private_address,
                                                          bool is_daemon, const WebOptions& options,
                                                          const std::optional<Certificate>& tls);
  virtual ~WebServer() = default;

  // "http://127.0.0.1:7465".
  virtual std::string url() const = 0;
  virtual Visitors& visitors() = 0;
};

}  // namespace leitai
