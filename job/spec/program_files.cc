#include "job/spec/program_files.h"

#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/text.h"
#include "job/spec/network_file.h"

namespace leitai {
namespace {

constexpr std::string_view kLaunchers =
    "bash bun dash deno dotnet env java julia lua luajit mono nice node nodejs perl php pypy "
    "python "
    "ruby Rscript sh stdbuf taskset uv wine zsh";

// A commit has no folder of its own on the sender's machine.
constexpr std::string_view kSourceFolder = "/source";

}  // namespace

bool IsLauncher(const std::filesystem::path& command) {
  std::string name = command.filename();
  // As in python3.11 and wine64.
  name.erase(name.find_last_not_of("0123456789.") + 1);
  return std::ranges::count(Words(kLaunchers), name) > 0;
}

bool IsFromRepository(const v1::Program& program) {
  return !program.bundle().commit().empty() || program.bundle().worktree();
}

std::filesystem::path BundleFolder(const v1::Program& program) {
  if (!program.has_bundle()) return {};
  return IsFromRepository(program) || program.folder().empty() ? kSourceFolder : program.folder();
}

std::filesystem::path MainFile(const v1::Program& program) {
  const std::string& inside = program.bundle().program();
  return inside.empty() ? std::filesystem::path(program.file().path())
                        : BundleFolder(program) / inside;
}

std::filesystem::path WorkingFolder(const v1::Program& program) {
  if (program.has_bundle() && !IsFromRepository(program)) return BundleFolder(program);
  return program.folder().empty() ? MainFile(program).parent_path()
                                  : std::filesystem::path(program.folder());
}

std::vector<const v1::PinnedFile*> PinnedFiles(const v1::Program& program) {
  std::vector<const v1::PinnedFile*> files;
  if (program.has_file() && program.bundle().program().empty()) files.push_back(&program.file());
  for (const v1::PinnedFile& file : program.files()) files.push_back(&file);
  for (const v1::PinnedFile& file : program.found().files()) files.push_back(&file);
  return files;
}

std::filesystem::path RealPathIn(const v1::Program& program, const std::filesystem::path& path) {
  std::map<std::filesystem::path, std::filesystem::path> links;
  for (const v1::Link& link : program.found().links()) links[link.path()] = link.target();
  return FollowLinks(path,
                     [&](const std::filesystem::path& step, bool /*last*/) { return links[step]; });
}

std::set<std::string> TravellingFiles(const v1::JobSpec& spec) {
  std::set<std::string> hashes(spec.inputs().begin(), spec.inputs().end());
  hashes.insert(spec.outputs().begin(), spec.outputs().end());
  for (const v1::Engine& engine : spec.engines()) {
    v1::Program program = engine.program();
    if (program.found().files_stay()) program.clear_found();
    hashes.insert(
        {NetworkHash(engine), program.bundle().sha256(), program.found().unused_sha256()});
    for (const v1::PinnedFile* file : PinnedFiles(program)) hashes.insert(file->sha256());
  }
  for (const v1::Commit& commit : spec.range().commits()) hashes.insert(commit.sha256());
  for (const v1::Variant& variant : spec.variants()) hashes.merge(TravellingFiles(variant.spec()));
  hashes.erase("");
  return hashes;
}

std::string_view PathIn(std::string_view text) {
  if (text.starts_with('/')) return text;
  const size_t sign = text.find("=/");
  return sign == std::string_view::npos ? "" : text.substr(sign + 1);
}

std::vector<std::string> TextsGivenTo(const v1::Engine& engine) {
  const v1::Program& program = engine.program();
  std::vector<std::string> texts(program.arguments().begin(), program.arguments().end());
  texts.insert(texts.end(), program.environment().begin(), program.environment().end());
  if (!program.via().empty())
    texts.insert(texts.end(), program.via().begin() + 1, program.via().end());
  for (const v1::Setting& setting : engine.settings()) texts.push_back(setting.value());
  return texts;
}

}  // namespace leitai
