#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "coordinator/core/dispatcher.h"

namespace leitai {

struct ServerOptions {
  std::filesystem::path data;
  // HOST:PORT, where port 0 takes any that is free. If empty, there is only the private socket.
  std::string listen;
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
};

}  // namespace leitai
