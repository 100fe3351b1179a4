#include "proto/wire/channel.h"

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
    // Every failure also comes back as a status, which we word for the user.
    if (EnvironmentValue("GRPC_VERBOSITY").empty()) {
      gpr_set_log_function([](gpr_log_func_args*) {});
      google::protobuf::SetLogHandler(nullptr);
    }
  });
}

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address) {
  PrepareGrpc();
  grpc::ChannelArguments arguments;
  // gRPC would send even loopback traffic to $http_proxy.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A new channel then connects at once, and not after an older one's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(kLargestMessage);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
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
