#include "coordinator/service/gate.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <netinet/tcp.h>

#include "base/status.h"
#include "base/system/log.h"

namespace leitai {
namespace {

void SetOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof value);
}

ino_t InodeOf(int fd) {
  struct stat file{};
  return fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode) ? file.st_ino : 0;
}

bool IsFromOurUser(int connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         (peer.uid == geteuid() || peer.uid == 0);
}

// Both families keep it in the same place.
in_port_t& PortOf(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

}  // namespace

absl::StatusOr<std::unique_ptr<Gate>> Gate::Bind(const HostAndPort& address, int max_connections) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), nullptr, &wanted, &found); error != 0)
    return BadInput("cannot listen on {}: {}", address.Text(), gai_strerror(error));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  std::unique_ptr<Gate> gate(new Gate(max_connections));
  gate->port_ = address.port;
  int error = 0;
  for (; found != nullptr; found = found->ai_next) {
    Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    SetOption(listener.get(), SOL_SOCKET, SO_REUSEADDR, 1);
    SetOption(listener.get(), IPPROTO_IPV6, IPV6_V6ONLY, 0);
    PortOf(found->ai_addr) = htons(gate->port_);
    if (!listener.valid() || bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener.get(), INT16_MAX) != 0 ||
        getsockname(listener.get(), found->ai_addr, &found->ai_addrlen) != 0) {
      error = errno;
      continue;
    }
    gate->port_ = ntohs(PortOf(found->ai_addr));
    gate->listeners_.push_back(std::move(listener));
  }
  if (!gate->listeners_.empty()) return gate;
  return Broken("cannot listen on {}: {}", address.Text(), ErrnoText(error));
}

absl::StatusOr<std::unique_ptr<Gate>> Gate::BindPrivate(std::string_view name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length = name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!listener.valid() ||
      bind(listener.get(), reinterpret_cast<const sockaddr*>(&address),
           offsetof(sockaddr_un, sun_path) + 1 + length) != 0 ||
      listen(listener.get(), INT16_MAX) != 0) {
    return Broken("cannot make a private socket: {}", ErrnoText());
  }
  std::unique_ptr<Gate> gate(new Gate(INT32_MAX));
  gate->is_private_ = true;
  gate->listeners_.push_back(std::move(listener));
  return gate;
}

void Gate::Open(Handler handler) {
  thread_ = std::jthread([this, handler = std::move(handler)](const std::stop_token& stop) {
    std::vector<pollfd> waits;
    waits.reserve(listeners_.size());
    for (const Descriptor& listener : listeners_) waits.push_back({listener.get(), POLLIN});
    // This ends the wait below at once.
    const std::stop_callback wake(stop, [this] { shutdown(listeners_.front().get(), SHUT_RDWR); });
    while (!stop.stop_requested()) {
      poll(waits.data(), waits.size(), -1);
      for (const pollfd& wait : waits) {
        if (wait.revents != 0) Admit(wait.fd, handler);
      }
    }
  });
}

void Gate::Admit(int listener, const Handler& handler) {
  const int connection = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (connection < 0) {
    if (errno == EMFILE || errno == ENFILE) std::this_thread::sleep_for(50ms);
    return;
  }
  if (is_private_ && !IsFromOurUser(connection)) return Descriptor(connection).Close();
  if (!HasRoom()) {
    const Descriptor refused(connection);
    if (Now() - last_complaint_ < 10s) return;
    last_complaint_ = Now();
    return LogWarning({"connection_refused"},
                      "connections are being refused, since {} are open; see --max-connections",
                      max_connections_);
  }
  SetOption(connection, IPPROTO_TCP, TCP_NODELAY, 1);
  connections_[connection] = InodeOf(connection);
  handler(listener, connection);
}

bool Gate::HasRoom() {
  if (connections_.size() >= max_connections_ && Now() - last_count_ > 50ms) {
    std::erase_if(connections_,
                  [](const auto& entry) { return InodeOf(entry.first) != entry.second; });
    last_count_ = Now();
  }
  return connections_.size() < max_connections_;
}

}  // namespace leitai
