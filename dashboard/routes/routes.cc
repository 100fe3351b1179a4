#include "dashboard/routes/routes.h"

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "dashboard/page/page_files.h"
#include "dashboard/routes/analysis_queue.h"
#include "dashboard/routes/json_body.h"
#include "job/report/json.h"
#include "leitai/v1/admin.pb.h"
#include "proto/wire/convert.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

absl::StatusOr<WebReply> ServeFile(const WebRequest& request) {
  static const std::map<std::string, std::string> kTypes = {
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  const std::string path = request.groups[0].empty() ? "index.html" : request.groups[0];
  const auto found = PageFiles().find(path);
  if (found == PageFiles().end()) return absl::NotFoundError("there is no such page");
  return WebReply{kTypes.at(std::filesystem::path(path).extension()), std::string(found->second)};
}

std::vector<Route> SessionRoutes(const Site& site) {
  const auto describe = [site](const WebRequest& request) {
    return JsonReply({{"role", OrNull(std::string_view(RoleName(request.visitor.role)))},
                      {"signed_in", !request.visitor.secret.empty()},
                      {"standing", site.is_daemon},
                      {"version", LeitaiVersion()}});
  };
  const auto sign_in = [site](const WebRequest& request) -> absl::StatusOr<WebReply> {
    ASSIGN_OR_RETURN(const JsonBody body, JsonBody::Parse(request.body, {"secret"}));
    ASSIGN_OR_RETURN(const std::string secret, body.Text("secret"));
    ASSIGN_OR_RETURN(const std::string session,
                     site.visitors.SignIn(Trim(secret), request.visitor));
    return JsonReply({{"session", session}});
  };
  const auto sign_out = [site](const WebRequest& request) {
    site.visitors.SignOut(request.visitor.secret);
    return JsonReply(Json::object());
  };
  return {{Route::Method::kGet, "/api/v1/session", v1::ROLE_UNSPECIFIED, describe},
          {Route::Method::kPost, "/api/v1/sign-in", v1::ROLE_UNSPECIFIED, sign_in},
          {Route::Method::kPost, "/api/v1/sign-out", v1::ROLE_UNSPECIFIED, sign_out}};
}

}  // namespace

std::vector<Route> DashboardRoutes(const Site& site,
                                   const std::vector<ListedRepository>& repositories) {
  std::vector<Route> routes = {
      {Route::Method::kGet, R"(/(|[\w/.-]+\.\w+))", v1::ROLE_UNSPECIFIED, ServeFile}};
  const auto queue = std::make_shared<AnalysisQueue>();
  for (const std::vector<Route>& part :
       {JobRoutes(site, queue, repositories), BoardRoutes(queue), SessionRoutes(site)})
    routes.insert(routes.end(), part.begin(), part.end());
  return routes;
}

}  // namespace leitai
