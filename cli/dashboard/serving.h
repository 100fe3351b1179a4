// What `leitai coordinator` and a local run share in serving the dashboard.
#pragma once

#include "cli/args/command.h"
#include "coordinator/web/web_server.h"

namespace leitai {

// --http, --http-name and --insecure. Only a standing coordinator takes them from variables too.
Flags DashboardFlags(bool standing);

// Nothing without --http.
absl::StatusOr<std::optional<WebOptions>> ReadWebOptions(const Arguments& arguments);

// A link to one of the dashboard's pages, such as "/jobs/3", that signs in. It will be written to
// `stream`. What is no terminal may be a log, so there the link soon expires, and beyond loopback
// it only lets one read.
absl::StatusOr<std::string> SignInLink(WebServer& server, const WebOptions& options,
                                       std::string_view page, int stream);

}  // namespace leitai
