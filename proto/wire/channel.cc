#include "proto/wire/channel.h"

#include <cstdlib>
#include <mutex>

#include <absl/synchronization/mutex.h>
#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>

#include "base/encoding.h"
#include "base/files.h"
#include "proto/wire/tokens.h"

namespace leitai {

void PrepareGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Debian's Abseil has it on, and it slows thousands of connections badly.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    // With this on, gRPC 1.51 keeps 64 KiB for reading on each busy connection, whatever it is
    // told.
    setenv("GRPC_EXPERIMENTS", "-tcp_read_chunks", /*replace=*/0);
    // Every failure also comes back as a status, which we word for the user.
    if (EnvironmentValue("GRPC_VERBOSITY").empty()) {
      gpr_set_log_function([](gpr_log_func_args*) {});
      google::protobuf::SetLogHandler(nullptr);
    }
  });
}

std::shared_ptr<grpc::Channel> OpenChannel(const Endpoint& endpoint) {
  PrepareGrpc();
  grpc::ChannelArguments arguments;
  // gRPC would send even loopback traffic to $http_proxy.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A new channel then connects at once, and not after an older one's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(kLargestMessage);
  // Otherwise a DNS record could configure the channel.
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  return grpc::CreateCustomChannel(
      endpoint.address,
      endpoint.tls_roots ? grpc::SslCredentials({.pem_root_certs = *endpoint.tls_roots})
                         : grpc::InsecureChannelCredentials(),
      arguments);
}

std::string ConnectionAdvice(const Endpoint& endpoint) {
  return endpoint.tls_roots
             ? "if it is running, check that it uses TLS, with a trusted certificate for that name"
             : "if it is running with TLS, give --tls or --tls-ca";
}

void AddToken(const std::string& token, grpc::ClientContext& context) {
  context.AddMetadata(std::string(kTokenKey), std::string(kTokenScheme) + token);
}

// The two libraries number their codes alike. A message travels in a header, whose size is limited.
grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          PrintableLines(MessageOf(status).substr(0, 2000))};
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace leitai
