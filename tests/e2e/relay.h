#pragma once

#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <list>
#include <thread>

#include <arpa/inet.h>

#include "base/system/address.h"
#include "tests/support/support.h"

namespace leitai::test {

inline sockaddr_in LoopbackAt(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// Invalid if nothing listens there.
inline Descriptor ConnectToLoopback(int port) {
  Descriptor connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = LoopbackAt(port);
  if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return {};
  return connection;
}

// Passes connections on loopback to another port, and cuts them on request.
class Relay {
 public:
  explicit Relay(const std::string& target) : target_(Must(HostAndPort::Parse(target)).port) {
    sockaddr_in address = LoopbackAt(0);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), 64) != 0 ||
        getsockname(listener_.get(), generic, &size) != 0) {
      throw std::runtime_error("the relay cannot listen: " + ErrnoText());
    }
    address_ = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) Pump();
    });
  }

  const std::string& address() const { return address_; }
  void CutAll() { cut_ = true; }
  // The first reply that holds this text is lost with its connection.
  void LoseReplyWith(const char* text) { lost_text_ = text; }
  bool has_lost_reply() const { return lost_text_ == nullptr; }

 private:
  using Pair = std::array<Descriptor, 2>;

  void Pump() {
    if (cut_.exchange(false)) pairs_.clear();
    std::vector<pollfd> waits = {{listener_.get(), POLLIN}};
    for (const Pair& pair : pairs_)
      waits.insert(waits.end(), {{pair[0].get(), POLLIN}, {pair[1].get(), POLLIN}});
    poll(waits.data(), waits.size(), 10);
    pairs_.remove_if([&](const Pair& pair) { return !Carry(pair, 0) || !Carry(pair, 1); });
    if (waits[0].revents == 0) return;
    Pair pair = {Descriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)),
                 ConnectToLoopback(target_)};
    if (pair[0].valid() && pair[1].valid()) pairs_.push_back(std::move(pair));
  }

  // Returns whether the connection goes on. One whose reader is far behind is cut.
  bool Carry(const Pair& pair, int from) {
    const ssize_t count = recv(pair[from].get(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (count <= 0) return count < 0 && errno == EAGAIN;
    if (const char* lost = lost_text_;
        from == 1 && lost != nullptr &&
        std::string_view(buffer_.data(), count).find(lost) != std::string_view::npos) {
      lost_text_ = nullptr;
      return false;
    }
    return send(pair[1 - from].get(), buffer_.data(), count, MSG_DONTWAIT | MSG_NOSIGNAL) == count;
  }

  const int target_;
  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string address_;
  std::list<Pair> pairs_;
  std::array<char, 65536> buffer_{};
  std::atomic<bool> cut_ = false;
  std::atomic<const char*> lost_text_ = nullptr;
  std::jthread thread_;
};

}  // namespace leitai::test
