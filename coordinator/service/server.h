#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/address.h"
#include "base/certificate.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/web/web_server.h"

namespace leitai {

struct ServerOptions {
  std::filesystem::path data;
  // Where gRPC is served; port 0 takes any that is free. There is also a private socket.
  std::optional<HostAndPort> listen;
  std::optional<WebOptions> http;
  // For both. Without one, an address beyond loopback has the data folder's own certificate, unless
  // it is to be `insecure`.
  std::optional<Certificate> tls;
  bool insecure = false;
  // As Keyring takes it.
  std::filesystem::path token_folder;
  int most_connections = 0;
  uint64_t most_upload_bytes = UINT64_MAX;
  FleetOptions fleet;
};

// A coordinator with its services, which run until it is destroyed.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  virtual ~Server() = default;

  // A socket that only this machine reaches, and that leaves no file behind.
  virtual const std::string& private_address() const = 0;
  virtual int port() const = 0;
  // Null unless it serves HTTP.
  virtual WebServer* web() const = 0;
};

}  // namespace leitai
