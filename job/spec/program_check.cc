#include "job/spec/program_check.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/files.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/program_files.h"

namespace leitai {
namespace {

absl::Status CheckAbsolute(const std::string& path) {
  if (!path.starts_with('/')) return BadInput("the path {} must be absolute", Quoted(path));
  return CheckPlainText("the path", path);
}

absl::Status CheckFound(const v1::FoundFiles& found) {
  for (const std::string& folder : found.folders()) RETURN_IF_ERROR(CheckAbsolute(folder));
  for (const v1::Link& link : found.links()) RETURN_IF_ERROR(CheckAbsolute(link.path()));
  if (!found.unused_sha256().empty() && !IsSha256(found.unused_sha256()))
    return BadInput("its list of unused files needs a SHA-256");
  for (const std::string& entry : found.environment()) {
    const std::string name = entry.substr(0, entry.find("=/"));
    if (PathIn(entry).empty() || (name != "HOME" && std::ranges::count(kSearchPaths, name) == 0))
      return BadInput("{} is not a search path or HOME, with a folder", Quoted(entry));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPlainText(std::string_view what, std::string_view text) {
  if (Printable(text) == text) return absl::OkStatus();
  return BadInput("{} {} has a control character, or is not UTF-8", what, Quoted(text));
}

absl::Status CheckProgram(const v1::Engine& engine) {
  const v1::Program& program = engine.program();
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    if (!file->path().starts_with('/') || !IsSha256(file->sha256())) {
      return BadInput("the file {} needs an absolute path and a SHA-256", Quoted(file->path()));
    }
    RETURN_IF_ERROR(CheckPlainText("the file", file->path() + file->option()));
  }
  const v1::Bundle& bundle = program.bundle();
  if (program.has_bundle() && !IsSha256(bundle.sha256()))
    return BadInput("its bundle needs a SHA-256");
  if (bundle.program().empty() ? !program.has_file() && program.via().empty()
                               : !StaysInside(bundle.program())) {
    return BadInput("its executable must be a file, or a path inside its folder or repository");
  }
  for (const std::string& path : program.provided()) RETURN_IF_ERROR(CheckAbsolute(path));
  for (const v1::Setting& setting : engine.settings()) {
    RETURN_IF_ERROR(CheckPlainText("the setting", setting.name() + "=" + setting.value()));
  }
  return CheckFound(program.found());
}

absl::Status CheckMayGoToFleet(const v1::JobSpec& spec) {
  for (const v1::Variant& variant : spec.variants())
    RETURN_IF_ERROR(CheckMayGoToFleet(variant.spec()));
  for (const v1::Engine& engine : spec.engines()) {
    const v1::FoundFiles& found = engine.program().found();
    if (found.files_stay() || found.unnamed().empty()) continue;
    std::vector<std::string> keys;
    for (const std::string& path : found.unnamed()) keys.push_back("file=" + path);
    return BadInput(
        "{} reads {} outside its own folder, and such a file goes to a fleet only if you name it. "
        "Add {} to the engine, or run.provided=PATH for a file or folder that each machine has",
        engine.name(), Count(found.unnamed_size(), "file"), Join(keys, ","));
  }
  return absl::OkStatus();
}

}  // namespace leitai
