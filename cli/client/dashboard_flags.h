// What `leitai coordinator` and a local run share in serving the dashboard.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "coordinator/service/server.h"
#include "dashboard/server/web_server.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

// --http and --http-name. Only a coordinator daemon takes them from variables too.
Flags DashboardFlags(bool is_daemon);

// Nothing without --http.
std::optional<WebOptions> ReadWebOptions(const Arguments& arguments);

// Has the server start the dashboard as it starts. `web` is then set, and lasts as long as it does.
void ServeDashboardWith(const WebOptions& http, ServerOptions& options, WebServer*& web);

// A link to one of the dashboard's pages, such as "/jobs/3", that signs in. It will be written to
// `stream`. What is no terminal may be a log, so there the link soon expires, and beyond loopback
// it only lets one read.
absl::StatusOr<std::string> SignInLink(WebServer& server, const WebOptions& options,
                                       std::string_view page, int stream);

}  // namespace leitai
