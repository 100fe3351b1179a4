#include "coordinator/service/server.h"

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "base/sha256.h"
#include "coordinator/service/services.h"
#include "proto/wire/channel.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

class GrpcServer final : public Server {
 public:
  ~GrpcServer() override {
    // Workers' streams never end by themselves, so they are cancelled at once.
    if (server_) server_->Shutdown(std::chrono::system_clock::now());
  }

  absl::Status Listen(const ServerOptions& options) {
    ASSIGN_OR_RETURN(coordinator_, Coordinator::Open(options.data, address_, options.fleet));
    // Before any worker can connect, and be told that its jobs are gone.
    if (!options.fleet.is_private) RETURN_IF_ERROR(coordinator_->ResumeUnfinished());
    control_ = MakeControlService(*coordinator_);
    fleet_ = MakeFleetService(*coordinator_);
    grpc::ServerBuilder builder;
    // Otherwise two coordinators would share a port without a word.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetMaxReceiveMessageSize(kLargestMessage);
    builder.RegisterService(control_.get()).RegisterService(fleet_.get());
    builder.AddListeningPort(address_, grpc::InsecureServerCredentials());
    if (!options.listen.empty()) {
      builder.AddListeningPort(options.listen, grpc::InsecureServerCredentials(), &port_);
    }
    server_ = builder.BuildAndStart();
    if (server_) return absl::OkStatus();
    return Broken("cannot listen on {}: the port is in use, or the address is not this machine's",
                  options.listen.empty() ? address_ : options.listen);
  }

  const std::string& private_address() const override { return address_; }
  int port() const override { return port_; }

 private:
  const std::string address_ = fmt::format("unix-abstract:leitai-{:016x}", SecretNumber());
  int port_ = 0;
  std::unique_ptr<Coordinator> coordinator_;
  std::unique_ptr<grpc::Service> control_;
  std::unique_ptr<grpc::Service> fleet_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::Status Authorize(const grpc::ServerContextBase& context, const DataFolder& folder,
                       Role needed) {
  const auto entry = context.client_metadata().find({&kTokenKey.front(), kTokenKey.size()});
  std::string_view given;
  if (entry != context.client_metadata().end())
    given = {entry->second.data(), entry->second.size()};
  if (given.starts_with(kTokenScheme)) {
    given.remove_prefix(kTokenScheme.size());
    if (SecretsEqual(given, folder.admin_token())) return absl::OkStatus();
    if (SecretsEqual(given, folder.worker_token())) {
      if (needed == Role::kWorker) return absl::OkStatus();
      return absl::PermissionDeniedError("this is a worker's token, and jobs need admin.token");
    }
  }
  return absl::UnauthenticatedError(
      fmt::format("the token is not this coordinator's; use the {} in its data folder",
                  needed == Role::kAdmin ? kAdminTokenFile : kWorkerTokenFile));
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  PrepareGrpc();
  auto server = std::make_unique<GrpcServer>();
  RETURN_IF_ERROR(server->Listen(options));
  return server;
}

}  // namespace leitai
