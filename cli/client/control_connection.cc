#include "cli/client/control_connection.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/system/address.h"
#include "base/system/certificate.h"
#include "base/system/log.h"
#include "base/text.h"
#include "cli/client/dashboard_flags.h"
#include "coordinator/store/data_folder.h"
#include "dashboard/server/web_server.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "proto/wire/endpoint.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

const auto kTlsFlag = SwitchFlag({.name = "tls",
                                  .help = "use TLS, and trust the system's authorities",
                                  .variable = "LEITAI_TLS"});
const Flag kTlsCaFlag = PathFlag({.name = "tls-ca",
                                  .help = "use TLS, and trust the certificates in this file",
                                  .variable = "LEITAI_TLS_CA"});

absl::StatusOr<std::string> FindToken(const Arguments& arguments, bool on_this_machine,
                                      std::string_view file_name) {
  if (const auto file = arguments.Path(kTokenFileFlag)) return ReadToken(*file);
  if (const std::string token = EnvironmentValue("LEITAI_TOKEN"); !token.empty()) {
    return At("LEITAI_TOKEN", ParseToken(token));
  }
  const std::filesystem::path usual = DataFolderOf(arguments) / file_name;
  std::error_code ignored;
  if (on_this_machine && std::filesystem::exists(usual, ignored)) return ReadToken(usual);
  return BadInput(
      "a token is needed: give --token-file a copy of the {} in the coordinator's data folder",
      file_name);
}

// The flags that say where the jobs are, as they would be typed in any folder.
std::string ConnectionWords(const Arguments& arguments) {
  std::string words;
  for (const Flag& flag : ConnectionFlags()) {
    const Given* given = arguments.Last(flag);
    if (given == nullptr) continue;
    if (flag.type == Flag::Type::kSwitch) {
      if (*ParseSwitch(given->text)) words += " --" + flag.name;
    } else {
      words +=
          fmt::format(" --{} {}", flag.name,
                      ShellWord(flag.type == Flag::Type::kPath ? ResolvePath(given->text).string()
                                                               : given->text));
    }
  }
  return words;
}

}  // namespace

Flags ConnectionFlags() {
  return Grouped("Where jobs are", {kDataFlag, kCoordinatorFlag, kTokenFileFlag, kTlsFlag,
                                    kTlsCaFlag, kInsecureFlag});
}

std::filesystem::path DataFolderOf(const Arguments& arguments) {
  if (const auto given = arguments.Path(kDataFlag)) return ResolvePath(given->string());
  return UserFolder("XDG_DATA_HOME", ".local/share");
}

TypedFlag<HostAndPort> ListenFlag(Flag flag) {
  flag.placeholder = "[HOST:]PORT";
  return {std::move(flag), [](std::string_view text) {
            return HostAndPort::Parse((ToInt(text) ? "127.0.0.1:" : "") + std::string(text));
          }};
}

absl::StatusOr<Endpoint> ReadEndpoint(const Arguments& arguments, std::string_view token_file) {
  Endpoint endpoint{arguments.Find(kCoordinatorFlag).value_or(std::string(kDefaultAddress))};
  bool on_this_machine = endpoint.address.starts_with("unix-abstract:");
  // A private socket has no TLS, whatever the environment says of other coordinators.
  if (!on_this_machine) {
    const Given* given = arguments.Last(kCoordinatorFlag);
    ASSIGN_OR_RETURN(const HostAndPort address, At(given == nullptr ? "" : given->place,
                                                   HostAndPort::Parse(endpoint.address)));
    on_this_machine = address.is_loopback();
    if (const auto roots = arguments.Path(kTlsCaFlag)) {
      ASSIGN_OR_RETURN(endpoint.tls_roots, ReadCertificates(*roots));
    }
    if (!arguments.Get(kInsecureFlag))
      endpoint.tls = on_this_machine ? Endpoint::Tls::kIfOffered : Endpoint::Tls::kRequired;
    if (arguments.Get(kTlsFlag) || arguments.Has(kTlsCaFlag))
      endpoint.tls = Endpoint::Tls::kRequired;
  }
  ASSIGN_OR_RETURN(endpoint.token, FindToken(arguments, on_this_machine, token_file));
  return endpoint;
}

absl::StatusOr<std::unique_ptr<ControlConnection>> ControlConnection::OpenFleet(
    const Arguments& arguments) {
  const std::filesystem::path folder = DataFolderOf(arguments);
  const std::optional<std::string> daemon = DataFolder::CoordinatorOf(folder);
  if (arguments.Has(kCoordinatorFlag) || !daemon) return Open(arguments);
  std::unique_ptr<ControlConnection> connection(new ControlConnection);
  ASSIGN_OR_RETURN(const std::string token, ReadToken(folder / kAdminTokenFile));
  connection->control_ = ControlClient::Connect({*daemon, token});
  return connection;
}

absl::StatusOr<std::unique_ptr<ControlConnection>> ControlConnection::Open(
    const Arguments& arguments, const std::optional<WebOptions>& http) {
  SetLogLevel(LogLevel::kWarning);
  std::unique_ptr<ControlConnection> connection(new ControlConnection);
  connection->flags_ = ConnectionWords(arguments);
  if (arguments.Has(kCoordinatorFlag)) {
    ASSIGN_OR_RETURN(Endpoint endpoint, ReadEndpoint(arguments, kAdminTokenFile));
    connection->control_ = ControlClient::Connect(std::move(endpoint));
    return connection;
  }
  connection->folder_ = DataFolderOf(arguments);
  const auto replace = [fleet = &connection->workers_](const std::string& name) {
    fleet->Replace(name);
  };
  ServerOptions options{.data = connection->folder_,
                        .insecure = arguments.Get(kInsecureFlag),
                        .fleet = {.is_private = true, .on_silent_worker = replace}};
  if (http) ServeDashboardWith(*http, options, connection->web_);
  ASSIGN_OR_RETURN(connection->server_, Server::Start(options));
  ASSIGN_OR_RETURN(const std::string token, ReadToken(connection->folder_ / kAdminTokenFile));
  connection->control_ = ControlClient::Connect({connection->server_->private_address(), token});
  return connection;
}

// The workers go before their coordinator does, or they would complain of it.
ControlConnection::~ControlConnection() { workers_.Stop(); }

void ControlConnection::StartWorkers(int games, int threads,
                                     const std::optional<std::filesystem::path>& log_folder) {
  std::vector<std::string> arguments = {"--coordinator",    server_->private_address(),
                                        "--token-file",     folder_ / kWorkerTokenFile,
                                        "--cache",          folder_ / kLocalCacheFolder,
                                        "--allow-programs", "--unconfined",
                                        "--drain=0s",       "--quiet"};
  // An author's own engine may be built with a sanitizer, which allocates terabytes.
  if (EnvironmentValue("LEITAI_MEMORY_LIMIT").empty())
    arguments.emplace_back("--memory-limit=resident");
  if (log_folder)
    arguments.insert(arguments.end(), {"--log-engines", ResolvePath(log_folder->string())});
  workers_.Start(std::move(arguments), games, threads);
  local_slots_ = games * threads;
}

int ControlConnection::Slots() {
  if (local_slots_ > 0) return local_slots_;
  int slots = 0;
  for (const v1::Worker& worker : control_->Workers().value_or(std::vector<v1::Worker>()))
    slots += static_cast<int>(worker.slots());
  return slots;
}

std::string ControlConnection::CommandFor(std::string_view verb, uint64_t job) const {
  return fmt::format("{} job {} {}{}", ShellWord(program_invocation_name), verb, job, flags_);
}

}  // namespace leitai
