#include "coordinator/web/web_server.h"

#include <httplib.h>

#include "coordinator/web/metrics.h"

namespace leitai {
namespace {

constexpr const char* kPlainText = "text/plain; charset=utf-8";

class HttpServer final : public WebServer {
 public:
  HttpServer(Coordinator& coordinator, std::unique_ptr<httplib::Server> server)
      : coordinator_(coordinator), server_(std::move(server)) {}

  ~HttpServer() override {
    // A stop before the server has begun to run would be lost.
    while (thread_.joinable() && !ended_) {
      server_->stop();
      std::this_thread::sleep_for(5ms);
    }
  }

  absl::Status Listen(const HostAndPort& address) {
    // The library's own options would let two servers share the port.
    server_->set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    // A connection has a thread, so none is kept open.
    server_->set_keep_alive_max_count(1).set_payload_max_length(0);
    AddRoutes(address.is_loopback());
    port_ = address.port == 0 ? server_->bind_to_any_port(address.host)
            : server_->bind_to_port(address.host, address.port) ? address.port
                                                                : -1;
    if (port_ < 0)
      return Broken("cannot listen on {}: the port is in use, or the address is not this machine's",
                    address.Text());
    thread_ = std::jthread([this] {
      server_->listen_after_bind();
      ended_ = true;
    });
    return absl::OkStatus();
  }

  int port() const override { return port_; }

 private:
  void AddRoutes(bool on_loopback) {
    // Before the library reads a body, which no route takes.
    server_->set_pre_routing_handler(
        [this, on_loopback](const httplib::Request& request, httplib::Response& response) {
          if (request.method != "GET" && request.method != "HEAD") {
            response.status = 405;
          } else if (request.path == "/healthz") {
            // It answers only if the thread that runs the jobs does.
            coordinator_.Figures();
            response.set_content("ok\n", kPlainText);
          } else if (request.path != "/metrics") {
            response.status = 404;
          } else if (MayRead(request, on_loopback, response)) {
            response.set_content(MetricsText(coordinator_.Figures()), "text/plain; version=0.0.4");
          }
          return httplib::Server::HandlerResponse::Handled;
        });
  }

  bool MayRead(const httplib::Request& request, bool on_loopback, httplib::Response& response) {
    // A page from elsewhere can reach loopback under a name of its own.
    const absl::StatusOr<HostAndPort> host = HostAndPort::Parse(request.get_header_value("Host"));
    if (on_loopback && host.ok() && host->is_loopback()) return true;
    const absl::Status allowed =
        coordinator_.keyring()
            .Authorize(request.get_header_value("Authorization"), v1::ROLE_READER)
            .status();
    if (allowed.ok()) return true;
    response.status = absl::IsPermissionDenied(allowed) ? 403 : 401;
    response.set_header("WWW-Authenticate", "Bearer");
    response.set_content(MessageOf(allowed) + "\n", kPlainText);
    return false;
  }

  Coordinator& coordinator_;
  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(Coordinator& coordinator,
                                                            const HostAndPort& address,
                                                            const std::optional<Certificate>& tls) {
  auto server = std::make_unique<HttpServer>(
      coordinator,
      tls ? std::make_unique<httplib::SSLServer>(tls->chain_file.c_str(), tls->key_file.c_str())
          : std::make_unique<httplib::Server>());
  RETURN_IF_ERROR(server->Listen(address));
  return server;
}

}  // namespace leitai
