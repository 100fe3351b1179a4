// What the web server offers those who add routes to it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/text.h"
#include "coordinator/core/coordinator.h"
#include "dashboard/server/visitors.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

inline constexpr size_t kMaxWebRequestBytes = 4 * kMebibyte;
inline constexpr const char* kPlainText = "text/plain; charset=utf-8";

struct WebRequest {
  // Empty if it is absent.
  std::string Parameter(const std::string& name) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? "" : found->second;
  }
  absl::StatusOr<int64_t> IntParameter(const std::string& name, int64_t min, int64_t max,
                                       int64_t otherwise) const {
    const std::string text = Parameter(name);
    return text.empty() ? otherwise : At(name, ParseInt(text, min, max));
  }

  // The path with its query.
  std::string target;
  // What the groups in the route's pattern matched.
  std::vector<std::string> groups;
  std::multimap<std::string, std::string> parameters;
  std::string_view body;
  Visitor visitor;
};

struct WebReply {
  std::string type;
  std::string body;
};

struct Route {
  enum class Method : uint8_t { kGet, kPost };

  Method method = Method::kGet;
  // A regular expression for the whole path.
  std::string pattern;
  // With none, anyone may ask.
  v1::Role needs = v1::ROLE_READER;
  // Called on many threads. An error's code chooses the HTTP status, and its message is the body.
  std::function<absl::StatusOr<WebReply>(const WebRequest&)> answer;
};

// What routes are made from. It outlives them.
struct Site {
  Coordinator& coordinator;
  Visitors& visitors;
  // Where the Control service is.
  std::string private_address;
  // It is `leitai coordinator`, and not one command's own.
  bool is_daemon = false;
};

using RouteMaker = std::function<std::vector<Route>(const Site&)>;

}  // namespace leitai
