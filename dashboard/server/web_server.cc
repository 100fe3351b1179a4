#include "dashboard/server/web_server.h"

#include <httplib.h>

#include <atomic>
#include <map>
#include <regex>
#include <thread>
#include <utility>

#include "base/files.h"
#include "base/status.h"
#include "base/text.h"
#include "coordinator/core/coordinator.h"
#include "dashboard/server/metrics.h"
#include "dashboard/server/visitors.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {
namespace {

// A connection has one while it lasts, so none is kept open.
constexpr int kWebThreads = 32;
// The library's regular expressions recurse for each character.
constexpr size_t kMaxPathLength = 200;

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  static const std::map<absl::StatusCode, int> kStatuses = {
      {kInvalidArgument, 400},   {kUnauthenticated, 401},    {kPermissionDenied, 403},
      {kNotFound, 404},          {kUnimplemented, 405},      {kAlreadyExists, 409},
      {kAborted, 409},           {kFailedPrecondition, 409}, {kOutOfRange, 413},
      {kResourceExhausted, 429}, {kUnavailable, 503}};
  return kStatuses.contains(code) ? kStatuses.at(code) : 500;
}

void Respond(const absl::StatusOr<WebReply>& reply, httplib::Response& response) {
  if (reply.ok()) return response.set_content(reply->body, reply->type);
  response.status = HttpStatusOf(reply.status().code());
  if (response.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  response.set_content(MessageOf(reply.status()) + "\n", kPlainText);
}

// The library bounds neither a body that comes in chunks nor one that is compressed.
absl::Status CheckBody(const httplib::Request& request) {
  const std::optional<int64_t> length = ToInt(request.get_header_value("Content-Length"));
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      length.value_or(-1) < 0 || request.is_multipart_form_data()) {
    return BadInput("a request's body must be plain, and have a Content-Length");
  }
  if (std::cmp_less_equal(*length, kMaxWebRequestBytes)) return absl::OkStatus();
  return absl::OutOfRangeError(
      fmt::format("a request is limited to {} MiB", kMaxWebRequestBytes / kMebibyte));
}

class HttpServer final : public WebServer {
 public:
  HttpServer(Coordinator& coordinator, const WebOptions& options,
             const std::optional<Certificate>& tls)
      : coordinator_(coordinator),
        address_(options.address),
        scheme_(tls ? "https" : "http"),
        visitors_(coordinator, address_.is_loopback(), options.names),
        server_(tls ? std::make_unique<httplib::SSLServer>(tls->chain_file.c_str(),
                                                           tls->key_file.c_str())
                    : std::make_unique<httplib::Server>()) {}

  ~HttpServer() override {
    // A stop before the server has begun to run would be lost.
    while (thread_.joinable() && !ended_) {
      server_->stop();
      std::this_thread::sleep_for(5ms);
    }
  }

  absl::Status Listen(std::vector<Route> routes) {
    routes.push_back({.pattern = "/metrics",
                      .needs = v1::ROLE_UNSPECIFIED,
                      .answer = [this](const WebRequest& request) { return Metrics(request); }});
    for (Route& route : routes) routes_.emplace_back(std::regex(route.pattern), std::move(route));
    Configure();
    RETURN_IF_ERROR(Bind());
    thread_ = std::jthread([this] {
      server_->listen_after_bind();
      ended_ = true;
    });
    return absl::OkStatus();
  }

  std::string url() const override { return fmt::format("{}://{}", scheme_, address_.Text()); }
  Visitors& visitors() override { return visitors_; }

 private:
  using Handled = httplib::Server::HandlerResponse;

  void Configure() {
    server_->new_task_queue = [] { return new httplib::ThreadPool(kWebThreads); };
    server_->set_keep_alive_max_count(1).set_keep_alive_timeout(2).set_tcp_nodelay(true);
    server_->set_default_headers({{"Content-Security-Policy", kContentPolicy},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"Cross-Origin-Resource-Policy", "same-origin"},
                                  {"Cache-Control", "no-store"}});
    // A body is read only for a route that takes one, and a visitor who may use it.
    server_->set_pre_routing_handler(
        [this](const httplib::Request& request, httplib::Response& response) {
          // The library's Brotli takes longer than any route, and it trusts ranges. It only lends
          // its request as a constant.
          auto& own = const_cast<httplib::Request&>(request);
          own.headers.erase("Accept-Encoding");
          own.ranges.clear();
          // It would take a body for a form, as curl labels any, and refuse a long one.
          if (!request.is_multipart_form_data()) own.headers.erase("Content-Type");
          WebRequest asked;
          if (request.method == "POST" && Admit(request, asked).ok()) return Handled::Unhandled;
          Respond(Answer(request), response);
          return Handled::Handled;
        });
    server_->Post(".*", [this](const httplib::Request& request, httplib::Response& response) {
      Respond(Answer(request), response);
    });
  }

  absl::Status Bind() {
    int listener = -1;
    // The library's own options would let two servers share the port.
    server_->set_socket_options([&listener](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
      listener = socket;
    });
    const int port = address_.port == 0 ? server_->bind_to_any_port(address_.host)
                     : server_->bind_to_port(address_.host, address_.port) ? address_.port
                                                                           : -1;
    server_->set_socket_options(nullptr);
    // Its backlog of 5 is less than one page asks for at once.
    if (port < 0 || listen(listener, SOMAXCONN) != 0)
      return Broken("cannot listen on {}: the port is in use, or the address is not this machine's",
                    address_.Text());
    address_.port = port;
    return absl::OkStatus();
  }

  // Gives the route if the request may have it, and fills in `asked`.
  absl::StatusOr<const Route*> Admit(const httplib::Request& request, WebRequest& asked) {
    ASSIGN_OR_RETURN(asked.visitor, visitors_.Identify({request.get_header_value("Host"),
                                                        request.get_header_value("Origin"),
                                                        request.get_header_value("Authorization")},
                                                       {request.remote_addr, request.remote_port},
                                                       {request.local_addr, request.local_port}));
    absl::Status missing = absl::NotFoundError("there is no such page");
    if (request.path.size() > kMaxPathLength) return missing;
    const bool reads = request.method == "GET" || request.method == "HEAD";
    for (const auto& [pattern, route] : routes_) {
      std::smatch match;
      if (!std::regex_match(request.path, match, pattern)) continue;
      missing = absl::UnimplementedError("this page does not take that method");
      if (route.method == Route::Method::kGet ? !reads : request.method != "POST") continue;
      RETURN_IF_ERROR(asked.visitor.May(route.needs));
      if (!reads) RETURN_IF_ERROR(CheckBody(request));
      asked.groups.assign(match.begin() + 1, match.end());
      return &route;
    }
    return missing;
  }

  absl::StatusOr<WebReply> Metrics(const WebRequest& request) {
    if (!request.visitor.is_local) RETURN_IF_ERROR(request.visitor.May(v1::ROLE_READER));
    return WebReply{"text/plain; version=0.0.4", MetricsText(coordinator_.Figures())};
  }

  absl::StatusOr<WebReply> Answer(const httplib::Request& request) {
    if ((request.path == "/healthz" || request.path == "/livez") &&
        (request.method == "GET" || request.method == "HEAD")) {
      // Either answers only if the thread that runs the jobs does.
      if (coordinator_.Figures().store_is_failing && request.path == "/healthz")
        return absl::UnavailableError("results cannot be stored");
      return WebReply{kPlainText, "ok\n"};
    }
    WebRequest asked{.target = request.target, .parameters = request.params, .body = request.body};
    ASSIGN_OR_RETURN(const Route* route, Admit(request, asked));
    return route->answer(asked);
  }

  Coordinator& coordinator_;
  HostAndPort address_;
  const std::string scheme_;
  Visitors visitors_;
  std::vector<std::pair<std::regex, Route>> routes_;
  std::unique_ptr<httplib::Server> server_;
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(Coordinator& coordinator,
                                                            const std::string& private_address,
                                                            bool is_daemon,
                                                            const WebOptions& options,
                                                            const std::optional<Certificate>& tls) {
  auto server = std::make_unique<HttpServer>(coordinator, options, tls);
  RETURN_IF_ERROR(server->Listen(
      options.make_routes({coordinator, server->visitors(), private_address, is_daemon})));
  return server;
}

}  // namespace leitai
