#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/status.h"
#include "base/system/address.h"
#include "base/system/certificate.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/core/fleet.h"

namespace leitai {

class Server;

struct ServerOptions {
  std::filesystem::path data;
  // Where gRPC is served; port 0 takes any that is free. There is also a private socket.
  std::optional<HostAndPort> listen;
  // Without one, an address beyond loopback has the data folder's own certificate, unless
  // it is to be `insecure`.
  std::optional<Certificate> tls;
  bool insecure = false;
  // As Keyring takes it.
  std::filesystem::path token_folder;
  int max_connections = 0;
  uint64_t max_upload_bytes = UINT64_MAX;
  FleetOptions fleet;
  // If set, it starts something that serves the same coordinator, before any job is taken up. The
  // server keeps what it gives, and destroys that first.
  std::function<absl::StatusOr<std::shared_ptr<void>>(Server&)> start_companion;
};

// A coordinator with its services, which run until it is destroyed.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  virtual ~Server() = default;

  // A socket that only this machine reaches, and that leaves no file behind.
  virtual const std::string& private_address() const = 0;
  virtual int port() const = 0;
  virtual Coordinator& coordinator() = 0;
  // What a listener on this address is to show, if it is to use TLS.
  virtual absl::StatusOr<std::optional<Certificate>> CertificateFor(
      const HostAndPort& address) const = 0;
};

}  // namespace leitai
