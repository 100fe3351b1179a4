#include "cli/dashboard/serving.h"

#include <sys/stat.h>
#include <unistd.h>

#include <absl/strings/str_replace.h>

#include "base/machine.h"
#include "base/text.h"
#include "cli/client/venue.h"
#include "cli/dashboard/routes.h"

namespace leitai {

Flags DashboardFlags(bool standing) {
  Flags flags = {
      {"http", "[HOST:]PORT",
       standing ? "where to serve the dashboard, /metrics and /healthz"
                : "serve the dashboard while the job runs; port 0 takes any",
       false, "LEITAI_HTTP"},
      {"http-name", "HOST", "a name under which a proxy offers it", true, "LEITAI_HTTP_NAMES"}};
  for (Flag& flag : flags) {
    if (!standing) flag.variable.clear();
  }
  return standing ? flags : Grouped("The dashboard", flags);
}

absl::StatusOr<std::optional<WebOptions>> ReadWebOptions(const Arguments& arguments) {
  if (!arguments.Has("http")) return std::nullopt;
  WebOptions options{.make_routes = DashboardRoutes};
  ASSIGN_OR_RETURN(options.address, ReadAddress(arguments, "http"));
  for (const Given& given : arguments.All("http-name")) {
    for (const std::string_view name : Words(given.text, ", ")) {
      if (name.find('/') != std::string_view::npos)
        return BadInput("{}: {} is not a host's name", given.place, Quoted(name));
      options.names.emplace_back(name);
    }
  }
  return options;
}

absl::StatusOr<std::string> SignInLink(WebServer& server, const WebOptions& options,
                                       std::string_view page, int stream) {
  const bool seen = isatty(stream) != 0;
  const bool local = options.address.is_loopback() && options.names.empty();
  struct stat output{};
  const bool others_can_read = fstat(stream, &output) == 0 && S_ISREG(output.st_mode) &&
                               (output.st_mode & (S_IRGRP | S_IROTH)) != 0;
  ASSIGN_OR_RETURN(const std::string code,
                   server.visitors().Invite(seen || local ? v1::ROLE_ADMIN : v1::ROLE_READER,
                                            seen ? kLongestDuration : std::chrono::minutes(15),
                                            others_can_read));
  // No browser elsewhere can go to "every address".
  const std::string url = absl::StrReplaceAll(
      server.url(),
      {{"//0.0.0.0:", "//" + HostName() + ":"}, {"//[::]:", "//" + HostName() + ":"}});
  return fmt::format("{}/#{}?sign-in={}", url, page, code);
}

}  // namespace leitai
