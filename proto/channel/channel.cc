#include "proto/channel/channel.h"

#include <cstdlib>
#include <map>

#include <absl/synchronization/mutex.h>
#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/mutex.h"
#include "base/system/address.h"
#include "base/system/certificate.h"
#include "base/system/peer.h"
#include "proto/wire/tokens.h"

// Later releases of Protobuf, and of gRPC, log through Abseil.
#define LEITAI_HAS_ABSEIL_LOG (GOOGLE_PROTOBUF_VERSION >= 4022000)
#if LEITAI_HAS_ABSEIL_LOG
#include <absl/log/globals.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

namespace leitai {
namespace {

// The certificates to trust, which are empty for the system's; nothing for no TLS. gRPC cannot
// check a fingerprint, so the certificate that has it is fetched first, and then is the only one
// trusted.
std::optional<std::string> RootsFor(const Endpoint& endpoint) {
  if (endpoint.tls == Endpoint::Tls::kOff) return std::nullopt;
  const bool is_required = endpoint.tls == Endpoint::Tls::kRequired;
  const std::string fingerprint = TokenParts::Of(endpoint.token).fingerprint;
  const absl::StatusOr<HostAndPort> address = HostAndPort::Parse(endpoint.address);
  if (!endpoint.tls_roots.empty() || fingerprint.empty() || !address.ok())
    return is_required ? std::optional(endpoint.tls_roots) : std::nullopt;
  static Mutex mutex;
  static std::map<std::string, std::string> certificates;
  if (const MutexLock lock(mutex); is_required && certificates.contains(fingerprint))
    return certificates[fingerprint];
  const std::optional<std::string> shown = ShownCertificate(*address);
  if (!shown && !is_required) return std::nullopt;
  if (!shown || CertificateFingerprint(*shown) != fingerprint) return "";
  const MutexLock lock(mutex);
  return certificates[fingerprint] = *shown;
}

}  // namespace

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

#if LEITAI_HAS_ABSEIL_LOG
      absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
      gpr_set_log_function([](gpr_log_func_args*) {});
      google::protobuf::SetLogHandler(nullptr);
#endif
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
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // Otherwise a DNS record could configure the channel.
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  const std::optional<std::string> roots = RootsFor(endpoint);
  if (roots && IsOwnCertificate(*roots)) arguments.SetSslTargetNameOverride(kOwnCertificateName);
  return grpc::CreateCustomChannel(
      endpoint.address,
      roots ? grpc::SslCredentials({.pem_root_certs = *roots}) : grpc::InsecureChannelCredentials(),
      arguments);
}

std::string ConnectionAdvice(const Endpoint& endpoint) {
  if (endpoint.tls == Endpoint::Tls::kOff) return "if it is running with TLS, leave out --insecure";
  if (!endpoint.tls_roots.empty())
    return "if it is running, check that it uses TLS, with a trusted certificate for that name";
  return fmt::format(
      "if it is running, take a token from its data folder, or give --tls-ca for a certificate of "
      "your own{}",
      endpoint.tls == Endpoint::Tls::kRequired ? ", or --insecure if it has no TLS" : "");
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
