#include "coordinator/service/server.h"

#include <chrono>

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "base/status.h"
#include "base/system/log.h"
#include "base/system/machine.h"
#include "base/system/sha256.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/service/gate.h"
#include "coordinator/service/services.h"
#include "coordinator/store/keyring.h"
#include "leitai/v1/admin.pb.h"
#include "proto/channel/channel.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

// Each call but a worker's stream has a thread while it lasts.
constexpr int kMaxCallThreads = 1024;

void SetLimits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxCallThreads));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 64);
  // gRPC would grow each busy connection's buffer for reading, and its window.
  builder.AddChannelArgument(GRPC_ARG_TCP_MAX_READ_CHUNK_SIZE, 8192);
  builder.AddChannelArgument(GRPC_ARG_TCP_READ_CHUNK_SIZE, 1024);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // A peer that says nothing, makes no call, or has vanished, must not keep its place.
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 300'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 300'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 300'000);
}

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const std::optional<Certificate>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->key, tls->chain});
  return grpc::SslServerCredentials(options);
}

using Acceptor = grpc::experimental::ExternalConnectionAcceptor;

std::unique_ptr<Acceptor> AddAcceptor(grpc::ServerBuilder& builder,
                                      const std::optional<Certificate>& tls) {
  return builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, CredentialsOf(tls));
}

void OpenGate(Gate& gate, Acceptor& acceptor) {
  gate.Open([&acceptor](int listener, int connection) {
    Acceptor::NewConnectionParameters parameters{listener, connection};
    acceptor.HandleNewConnection(&parameters);
  });
}

class GrpcServer final : public Server {
 public:
  explicit GrpcServer(ServerOptions options) : options_(std::move(options)) {}

  ~GrpcServer() override {
    companion_.reset();
    gate_.reset();
    private_gate_.reset();
    // Workers' streams never end by themselves, so they are cancelled at once.
    if (server_) server_->Shutdown(std::chrono::system_clock::now());
  }

  absl::Status Listen() {
    if (options_.listen) {
      ASSIGN_OR_RETURN(gate_, Gate::Bind(*options_.listen, options_.max_connections));
    }
    ASSIGN_OR_RETURN(private_gate_, Gate::BindPrivate(address_.substr(address_.find(':') + 1)));
    ASSIGN_OR_RETURN(coordinator_, Coordinator::Open(options_.data, address_, options_.fleet,
                                                     options_.token_folder));
    if (options_.start_companion) {
      ASSIGN_OR_RETURN(companion_, options_.start_companion(*this));
    }
    // Before any worker can connect, and be told that its jobs are gone.
    if (!options_.fleet.is_private) RETURN_IF_ERROR(coordinator_->jobs().ResumeUnfinished());
    control_ = MakeControlService(*coordinator_, options_.max_upload_bytes, WayIn());
    fleet_ = MakeFleetService(*coordinator_, options_.max_upload_bytes);
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    SetLimits(builder);
    builder.RegisterService(control_.get()).RegisterService(fleet_.get());
    private_acceptor_ = AddAcceptor(builder, std::nullopt);
    if (gate_) {
      ASSIGN_OR_RETURN(const auto tls, CertificateFor(*options_.listen));
      acceptor_ = AddAcceptor(builder, tls);
    }
    server_ = builder.BuildAndStart();
    if (!server_) return Broken("cannot start the gRPC server");
    for (const char* service : {"leitai.v1.ControlService", "leitai.v1.FleetService"})
      server_->GetHealthCheckService()->SetServingStatus(service, true);
    OpenGate(*private_gate_, *private_acceptor_);
    if (gate_) OpenGate(*gate_, *acceptor_);
    return absl::OkStatus();
  }

  const std::string& private_address() const override { return address_; }
  int port() const override { return gate_ ? gate_->port() : 0; }
  Coordinator& coordinator() override { return *coordinator_; }

  absl::StatusOr<std::optional<Certificate>> CertificateFor(
      const HostAndPort& address) const override {
    if (options_.tls || address.is_loopback()) return options_.tls;
    if (!options_.insecure) return coordinator_->folder().ReadCertificate();
    LogWarning({"insecure"}, "traffic on {} is not encrypted", address.Text());
    return std::nullopt;
  }

 private:
  v1::IssueTokenResponse WayIn() const {
    v1::IssueTokenResponse way;
    if (!gate_) return way;
    const std::string& host = options_.listen->host;
    way.set_address(
        HostAndPort{host == "0.0.0.0" || host == "::" ? HostName() : host, port()}.Text());
    way.set_insecure(options_.insecure && !options_.listen->is_loopback());
    return way;
  }

  const ServerOptions options_;
  const std::string address_ = fmt::format("unix-abstract:leitai-{:016x}", SecretNumber());
  std::unique_ptr<Coordinator> coordinator_;
  std::unique_ptr<grpc::Service> control_;
  std::unique_ptr<grpc::Service> fleet_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Acceptor> acceptor_;
  std::unique_ptr<Acceptor> private_acceptor_;
  std::unique_ptr<Gate> gate_;
  std::unique_ptr<Gate> private_gate_;
  std::shared_ptr<void> companion_;
};

}  // namespace

absl::StatusOr<Caller> Authorize(const grpc::ServerContextBase& context, Keyring& keyring,
                                 v1::Role needed) {
  const auto entry = context.client_metadata().find({&kTokenKey.front(), kTokenKey.size()});
  std::string_view header;
  if (entry != context.client_metadata().end())
    header = {entry->second.data(), entry->second.size()};
  return keyring.Authorize(header, needed);
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  PrepareGrpc();
  auto server = std::make_unique<GrpcServer>(options);
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace leitai
