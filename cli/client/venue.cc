#include "cli/client/venue.h"

#include "base/log.h"
#include "base/text.h"
#include "coordinator/store/data_folder.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

absl::StatusOr<std::string> FindToken(const Arguments& arguments, bool on_this_machine,
                                      std::string_view file_name) {
  if (const auto file = arguments.Path("token-file")) return ReadToken(*file);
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

// The flags that say where the venue is, as they would be typed in any folder.
std::string VenueWords(const Arguments& arguments) {
  std::string words;
  for (const Flag& flag : VenueFlags()) {
    if (!arguments.Has(flag.name)) continue;
    const std::string text = arguments.Text(flag.name);
    if (flag.value.empty()) {
      if (arguments.Switch(flag.name).value_or(false)) words += " --" + flag.name;
    } else {
      words +=
          fmt::format(" --{} {}", flag.name,
                      ShellWord(flag.name == "coordinator" ? text : ResolvePath(text).string()));
    }
  }
  return words;
}

}  // namespace

Flag DataFlag() {
  return {.name = "data",
          .value = "DIR",
          .help = "the folder of jobs and games, by default ~/.local/share/leitai",
          .variable = "LEITAI_DATA"};
}

Flag InsecureFlag() {
  return {.name = "insecure",
          .help = "use no TLS, even beyond loopback",
          .variable = "LEITAI_INSECURE"};
}

Flags VenueFlags() {
  return Grouped("Where jobs are", {DataFlag(),
                                    {.name = "coordinator",
                                     .value = "HOST:PORT",
                                     .help = "the coordinator to use",
                                     .variable = "LEITAI_COORDINATOR"},
                                    {.name = "token-file",
                                     .value = "FILE",
                                     .help = "the file that holds its token",
                                     .variable = "LEITAI_TOKEN_FILE"},
                                    {.name = "tls",
                                     .help = "use TLS, and trust the system's authorities",
                                     .variable = "LEITAI_TLS"},
                                    {.name = "tls-ca",
                                     .value = "FILE",
                                     .help = "use TLS, and trust the certificates in this file",
                                     .variable = "LEITAI_TLS_CA"},
                                    InsecureFlag()});
}

std::filesystem::path DataFolderOf(const Arguments& arguments) {
  if (const auto given = arguments.Path("data")) return ResolvePath(given->string());
  return UserFolder("XDG_DATA_HOME", ".local/share");
}

absl::StatusOr<HostAndPort> ReadAddress(const Arguments& arguments, const std::string& flag) {
  std::string text = arguments.Text(flag, kDefaultAddress);
  if (flag != "coordinator" && ToInt(text)) text = "127.0.0.1:" + text;
  return At(arguments.Has(flag) ? arguments.Find(flag)->place : "", HostAndPort::Parse(text));
}

absl::StatusOr<Endpoint> ReadEndpoint(const Arguments& arguments, std::string_view token_file) {
  Endpoint endpoint{arguments.Text("coordinator", kDefaultAddress)};
  bool on_this_machine = endpoint.address.starts_with("unix-abstract:");
  // A private socket has no TLS, whatever the environment says of other coordinators.
  if (!on_this_machine) {
    ASSIGN_OR_RETURN(const HostAndPort address, ReadAddress(arguments, "coordinator"));
    on_this_machine = address.is_loopback();
    ASSIGN_OR_RETURN(const bool tls, arguments.Switch("tls"));
    ASSIGN_OR_RETURN(const bool insecure, arguments.Switch("insecure"));
    if (const auto roots = arguments.Path("tls-ca")) {
      ASSIGN_OR_RETURN(endpoint.tls_roots, ReadCertificates(*roots));
    }
    if (!insecure)
      endpoint.tls = on_this_machine ? Endpoint::Tls::kIfOffered : Endpoint::Tls::kRequired;
    if (tls || arguments.Has("tls-ca")) endpoint.tls = Endpoint::Tls::kRequired;
  }
  ASSIGN_OR_RETURN(endpoint.token, FindToken(arguments, on_this_machine, token_file));
  return endpoint;
}

absl::StatusOr<std::unique_ptr<Venue>> Venue::OpenFleet(const Arguments& arguments) {
  const std::filesystem::path folder = DataFolderOf(arguments);
  const std::optional<std::string> standing = DataFolder::CoordinatorOf(folder);
  if (arguments.Has("coordinator") || !standing) return Open(arguments);
  std::unique_ptr<Venue> venue(new Venue);
  ASSIGN_OR_RETURN(const std::string token, ReadToken(folder / kAdminTokenFile));
  venue->control_ = ControlClient::Connect({*standing, token});
  return venue;
}

absl::StatusOr<std::unique_ptr<Venue>> Venue::Open(const Arguments& arguments,
                                                   const std::optional<WebOptions>& http) {
  SetLogLevel(LogLevel::kWarning);
  std::unique_ptr<Venue> venue(new Venue);
  venue->flags_ = VenueWords(arguments);
  if (arguments.Has("coordinator")) {
    ASSIGN_OR_RETURN(Endpoint endpoint, ReadEndpoint(arguments, kAdminTokenFile));
    venue->control_ = ControlClient::Connect(std::move(endpoint));
    return venue;
  }
  venue->folder_ = DataFolderOf(arguments);
  const auto replace = [fleet = &venue->workers_](const std::string& name) {
    fleet->Replace(name);
  };
  ASSIGN_OR_RETURN(const bool insecure, arguments.Switch("insecure"));
  ASSIGN_OR_RETURN(venue->server_,
                   Server::Start({.data = venue->folder_,
                                  .http = http,
                                  .insecure = insecure,
                                  .fleet = {.is_private = true, .on_silent_worker = replace}}));
  ASSIGN_OR_RETURN(const std::string token, ReadToken(venue->folder_ / kAdminTokenFile));
  venue->control_ = ControlClient::Connect({venue->server_->private_address(), token});
  return venue;
}

// The workers go before their coordinator does, or they would complain of it.
Venue::~Venue() { workers_.Stop(); }

void Venue::StartWorkers(int games, int threads,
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
}

std::string Venue::CommandFor(std::string_view verb, uint64_t job) const {
  return fmt::format("{} job {} {}{}", ShellWord(program_invocation_name), verb, job, flags_);
}

}  // namespace leitai
