#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/system/address.h"
#include "base/time.h"

namespace leitai {

// Accepts connections up to a limit, and closes the rest. gRPC's own listener has no limit, and
// stops for good once the process has run out of descriptors.
class Gate {
 public:
  // Takes over the connection's descriptor, and closes it in the end.
  using Handler = std::function<void(int listener, int connection)>;

  // Port 0 takes any that is free.
  static absl::StatusOr<std::unique_ptr<Gate>> Bind(const HostAndPort& address,
                                                    int max_connections);

  // A socket of this machine alone, which has this name and no file. Only this user's processes and
  // root's get in, and any number of them.
  static absl::StatusOr<std::unique_ptr<Gate>> BindPrivate(std::string_view name);

  int port() const { return port_; }

  // Hands over connections, on a thread of its own, until the gate is destroyed.
  void Open(Handler handler);

 private:
  explicit Gate(int max_connections) : max_connections_(max_connections) {}

  void Admit(int listener, const Handler& handler);
  bool HasRoom();

  const size_t max_connections_;
  int port_ = 0;
  bool is_private_ = false;
  std::vector<Descriptor> listeners_;
  // We are not told when one is closed. But its descriptor is then another file, or none.
  std::unordered_map<int, ino_t> connections_;
  TimePoint last_count_;
  TimePoint last_complaint_;
  std::jthread thread_;
};

}  // namespace leitai
