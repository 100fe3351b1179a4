#include "cli/client/dashboard_flags.h"

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <memory>

#include <absl/strings/str_replace.h>

#include "base/status.h"
#include "base/system/certificate.h"
#include "base/system/machine.h"
#include "base/text.h"
#include "base/time.h"
#include "cli/client/control_connection.h"
#include "coordinator/service/server.h"
#include "dashboard/routes/routes.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

namespace {

const auto kHttpFlag = ListenFlag(
    {.name = "http", .help = "serve the dashboard while the job runs; port 0 takes any"});

const Flag kHttpNameFlag =
    WordsFlag({.name = "http-name",
               .help = "a name under which a proxy offers the dashboard",
               .placeholder = "HOST",
               .check = [](std::string_view names) {
                 return names.find('/') == std::string_view::npos
                            ? absl::OkStatus()
                            : BadInput("{} is not a host's name", Quoted(names));
               }});

}  // namespace

Flags DashboardFlags(bool is_daemon) {
  Flags flags = {kHttpFlag, kHttpNameFlag};
  if (!is_daemon) return Grouped("The dashboard", flags);
  flags[0].help = "where to serve the dashboard, /metrics and /healthz";
  flags[0].variable = "LEITAI_HTTP";
  flags[1].variable = "LEITAI_HTTP_NAMES";
  return flags;
}

std::optional<WebOptions> ReadWebOptions(const Arguments& arguments) {
  if (!arguments.Has(kHttpFlag)) return std::nullopt;
  return WebOptions{arguments.Get(kHttpFlag), arguments.AllWords(kHttpNameFlag),
                    [](const Site& site) { return DashboardRoutes(site); }};
}

void ServeDashboardWith(const WebOptions& http, ServerOptions& options, WebServer*& web) {
  options.start_companion = [http, &web, is_daemon = !options.fleet.is_private](
                                Server& server) -> absl::StatusOr<std::shared_ptr<void>> {
    ASSIGN_OR_RETURN(const std::optional<Certificate> tls, server.CertificateFor(http.address));
    ASSIGN_OR_RETURN(
        std::shared_ptr<WebServer> started,
        WebServer::Start(server.coordinator(), server.private_address(), is_daemon, http, tls));
    web = started.get();
    return started;
  };
}

absl::StatusOr<std::string> SignInLink(WebServer& server, const WebOptions& options,
                                       std::string_view page, int stream) {
  const bool seen = isatty(stream) != 0;
  const bool local = options.address.is_loopback() && options.names.empty();
  struct stat output{};
  const bool others_can_read = fstat(stream, &output) == 0 && S_ISREG(output.st_mode) &&
                               (output.st_mode & (S_IRGRP | S_IROTH)) != 0;
  ASSIGN_OR_RETURN(
      const std::string code,
      server.visitors().Invite(seen || local ? v1::ROLE_ADMIN : v1::ROLE_READER,
                               seen ? kMaxDuration : std::chrono::minutes(15), others_can_read));
  // No browser elsewhere can go to "every address".
  const std::string url = absl::StrReplaceAll(
      server.url(),
      {{"//0.0.0.0:", "//" + HostName() + ":"}, {"//[::]:", "//" + HostName() + ":"}});
  return fmt::format("{}/#{}?sign-in={}", url, page, code);
}

}  // namespace leitai
