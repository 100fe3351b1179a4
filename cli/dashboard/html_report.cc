#include "cli/dashboard/html_report.h"

#include <filesystem>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "base/sha256.h"
#include "cli/dashboard/web_files.h"
#include "cli/output/job_json.h"
#include "cli/output/reproduce.h"

namespace leitai {
namespace {

std::string ScriptUrl(const std::string& script) {
  return "data:text/javascript;charset=utf-8;base64," + absl::Base64Escape(script);
}

// Adds a module, and those that it imports, to an import map. One that is itself a data URL can
// import only by name, so each relative path becomes the file's path under web/.
void AddModule(const std::filesystem::path& path, Json& imports) {
  constexpr std::string_view kImport = " from \".";
  if (imports.contains(path.string())) return;
  imports[path.string()] = nullptr;
  std::string script(WebFiles().at(path.native()));
  for (size_t at = 0; (at = script.find(kImport, at)) != std::string::npos;) {
    at += kImport.size() - 1;
    const size_t length = script.find('"', at) - at;
    const auto imported = (path.parent_path() / script.substr(at, length)).lexically_normal();
    script.replace(at, length, imported.string());
    AddModule(imported, imports);
  }
  imports[path.string()] = ScriptUrl(script);
}

}  // namespace

std::string HtmlReport(const v1::Job& job, const Document& plain) {
  Json imports = Json::object();
  AddModule("report.js", imports);
  const Json content = {{"job", JobJson(job)}, {"command", ReproducingCommand(job.spec())}};
  const std::string data = absl::StrReplaceAll(JsonText(content), {{"<", "\\u003c"}});
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'">
<title>Leitai job {id}</title>
<style nonce="{nonce}">{style}</style>
</head>
<body>
<main>
{plain}</main>
<script type="application/json" id="content">{data}</script>
<script nonce="{nonce}" src="{charts}"></script>
<script nonce="{nonce}" type="importmap">{imports}</script>
<script nonce="{nonce}" type="module">import "report.js";</script>
</body>
</html>
)",
      // No text in the job can know a hash of the job.
      fmt::arg("nonce", Sha256(data)), fmt::arg("id", job.id()),
      fmt::arg("style", WebFiles().at("style.css")), fmt::arg("plain", plain.Html()),
      fmt::arg("data", data),
      fmt::arg("charts", ScriptUrl(std::string(WebFiles().at("chart.min.js")))),
      fmt::arg("imports", JsonText({{"imports", imports}})));
}

}  // namespace leitai
