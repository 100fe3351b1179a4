#include "base/system/peer.h"

#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <fstream>
#include <memory>

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "base/files.h"
#include "base/text.h"

namespace leitai {
namespace {

// For the connection, and for each step of the handshake.
constexpr timeval kHandshakePatience{.tv_sec = 3};

Descriptor ConnectTo(const HostAndPort& address) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &wanted, &found) != 0)
    return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  for (; found != nullptr; found = found->ai_next) {
    Descriptor link(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (!link.valid()) continue;
    for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO})
      setsockopt(link.get(), SOL_SOCKET, option, &kHandshakePatience, sizeof kHandshakePatience);
    if (connect(link.get(), found->ai_addr, found->ai_addrlen) == 0) return link;
  }
  return {};
}

// As /proc/net/tcp and tcp6 write it; empty if it is not of that family.
std::string KernelText(const HostAndPort& address, int family) {
  const bool is_mapped = family == AF_INET6 && address.host.find(':') == std::string::npos;
  std::array<uint32_t, 4> words{};
  if (inet_pton(family, ((is_mapped ? "::ffff:" : "") + address.host).c_str(), words.data()) != 1)
    return "";
  std::string text;
  for (int i = 0; i < (family == AF_INET ? 1 : 4); ++i) text += fmt::format("{:08X}", words[i]);
  return fmt::format("{}:{:04X}", text, address.port);
}

}  // namespace

std::optional<std::string> ShownCertificate(const HostAndPort& address) {
  const Descriptor link = ConnectTo(address);
  if (!link.valid()) return std::nullopt;
  static SSL_CTX* const kContext = SSL_CTX_new(TLS_client_method());
  const std::unique_ptr<SSL, decltype(&SSL_free)> tls(SSL_new(kContext), SSL_free);
  const std::unique_ptr<BIO, decltype(&BIO_free)> sink(BIO_new(BIO_s_mem()), BIO_free);
  constexpr std::array<unsigned char, 3> kHttp2 = {2, 'h', '2'};
  SSL_set_alpn_protos(tls.get(), kHttp2.data(), kHttp2.size());
  SSL_set_fd(tls.get(), link.get());
  // A server without TLS may hang up in the middle of our write.
  const sigset_t pipe_signal = [] {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
  }();
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
  const bool is_shown = SSL_connect(tls.get()) == 1 &&
                        PEM_write_bio_X509(sink.get(), SSL_get0_peer_certificate(tls.get())) == 1;
  const timespec at_once{};
  sigtimedwait(&pipe_signal, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  ERR_clear_error();
  if (!is_shown) return std::nullopt;
  std::string pem(BIO_ctrl_pending(sink.get()), '\0');
  BIO_read(sink.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

std::optional<uid_t> UserOfConnection(const HostAndPort& client, const HostAndPort& server) {
  for (const int family : {AF_INET, AF_INET6}) {
    const std::string from = KernelText(client, family);
    const std::string to = KernelText(server, family);
    if (from.empty() || to.empty()) continue;
    const std::string ends = fmt::format(" {} {} ", from, to);
    std::ifstream sockets(family == AF_INET ? "/proc/net/tcp" : "/proc/net/tcp6");
    for (std::string line; std::getline(sockets, line);) {
      if (line.find(ends) == std::string::npos) continue;
      // The user is the eighth field. A socket that was closed has inode 0, and is shown as root's.
      const std::vector<std::string_view> fields = Words(line);
      if (fields.size() > 9 && fields[9] != "0") return ToInt(fields[7]);
    }
  }
  return std::nullopt;
}

}  // namespace leitai
