#include "cli/client/venue.h"

#include "base/log.h"
#include "base/text.h"
#include "proto/wire/tokens.h"

namespace leitai {

Flag DataFlag() {
  return {.name = "data",
          .value = "DIR",
          .help = "the folder of jobs and games, by default ~/.local/share/leitai",
          .variable = "LEITAI_DATA"};
}

Flags VenueFlags() {
  return {DataFlag(),
          {.name = "coordinator",
           .value = "HOST:PORT",
           .help = "the coordinator to use",
           .variable = "LEITAI_COORDINATOR"},
          {.name = "token-file",
           .value = "FILE",
           .help = "the file that holds its token",
           .variable = "LEITAI_TOKEN_FILE"}};
}

std::filesystem::path DataFolderOf(const Arguments& arguments) {
  if (const auto given = arguments.Path("data")) return ResolvePath(given->string());
  return UserFolder("XDG_DATA_HOME", ".local/share");
}

absl::StatusOr<std::string> ReadAddress(const Arguments& arguments, const std::string& flag) {
  std::string address = arguments.Text(flag, kDefaultAddress);
  if (address.starts_with("unix-abstract:")) return address;
  const size_t colon = address.rfind(':');
  if (colon == 0 || colon == std::string::npos || address.find('/') != std::string::npos ||
      !ParseInt(address.substr(colon + 1), 0, 65535).ok()) {
    return BadInput("{}: {} is not HOST:PORT, such as {}", arguments.Find(flag)->place,
                    Quoted(address), kDefaultAddress);
  }
  return address;
}

bool IsLoopback(std::string_view address) {
  const std::string_view host = address.substr(0, address.rfind(':'));
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") &&
          host.find_first_not_of("0123456789.") == std::string_view::npos);
}

absl::StatusOr<std::string> FindToken(const Arguments& arguments, const std::string& address,
                                      std::string_view file_name) {
  if (const auto file = arguments.Path("token-file")) return ReadToken(*file);
  if (const std::string token = EnvironmentValue("LEITAI_TOKEN"); !token.empty()) {
    return At("LEITAI_TOKEN", ParseToken(token));
  }
  const std::filesystem::path usual = DataFolderOf(arguments) / file_name;
  std::error_code ignored;
  if (IsLoopback(address) && std::filesystem::exists(usual, ignored)) return ReadToken(usual);
  return BadInput(
      "a token is needed: give --token-file a copy of the {} in the coordinator's data folder",
      file_name);
}

absl::StatusOr<std::unique_ptr<Venue>> Venue::Open(const Arguments& arguments) {
  SetLogLevel(LogLevel::kWarning);
  std::unique_ptr<Venue> venue(new Venue);
  for (const Flag& flag : VenueFlags()) {
    if (!arguments.Has(flag.name)) continue;
    const std::string text = arguments.Text(flag.name);
    venue->flags_ +=
        fmt::format(" --{} {}", flag.name,
                    ShellWord(flag.name == "coordinator" ? text : ResolvePath(text).string()));
  }
  if (arguments.Has("coordinator")) {
    ASSIGN_OR_RETURN(const std::string address, ReadAddress(arguments, "coordinator"));
    ASSIGN_OR_RETURN(const std::string token, FindToken(arguments, address, kAdminTokenFile));
    venue->control_ = ControlClient::Connect(address, token);
    return venue;
  }
  venue->folder_ = DataFolderOf(arguments);
  const auto replace = [fleet = &venue->workers_](const std::string& name) {
    fleet->Replace(name);
  };
  ASSIGN_OR_RETURN(venue->server_,
                   Server::Start({.data = venue->folder_,
                                  .fleet = {.is_private = true, .on_silent_worker = replace}}));
  ASSIGN_OR_RETURN(const std::string token, ReadToken(venue->folder_ / kAdminTokenFile));
  venue->control_ = ControlClient::Connect(venue->server_->private_address(), token);
  return venue;
}

// The workers go before their coordinator does, or they would complain of it.
Venue::~Venue() { workers_.Stop(); }

void Venue::StartWorkers(int games, int threads,
                         const std::optional<std::filesystem::path>& log_folder) {
  std::vector<std::string> arguments = {
      "--coordinator", server_->private_address(), "--token-file",     folder_ / kWorkerTokenFile,
      "--cache",       folder_ / "cache",          "--allow-programs", "--quiet"};
  if (log_folder)
    arguments.insert(arguments.end(), {"--log-engines", ResolvePath(log_folder->string())});
  workers_.Start(std::move(arguments), games, threads);
}

std::string Venue::CommandFor(std::string_view verb, uint64_t job) const {
  return fmt::format("{} job {} {}{}", ShellWord(program_invocation_name), verb, job, flags_);
}

}  // namespace leitai
