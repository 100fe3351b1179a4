#include "cli/output/version_text.h"

#include <algorithm>
#include <map>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/job/git_source.h"
#include "cli/job/program_spec.h"
#include "proto/wire/program_files.h"

namespace leitai {
namespace {

std::string LimitKeys(const Limits& limits) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : LimitPairs(limits))
    keys.push_back(fmt::format("{}={}", key, value));
  return Join(keys, ",");
}

std::string SourceText(const EngineSetup& engine) {
  if (!engine.is_program()) return "built-in " + engine.type->name;
  const v1::Program& program = engine.spec.program();
  const v1::Bundle& bundle = program.bundle();
  const std::string commit = fmt::format("commit {:.12} \"{}\"", bundle.commit(), bundle.subject());
  if (bundle.worktree())
    return bundle.commit().empty() ? "the working tree" : "the working tree, on " + commit;
  // Jobs of format 1 have no subject.
  if (IsFromRepository(program))
    return bundle.subject().empty() ? "commit " + bundle.commit() : commit;
  std::string text = ViaText(program);
  if (!MainFile(program).empty()) AppendWord(text, MainFile(program).string());
  return text;
}

// What it has besides its main file; empty if nothing.
std::string FilesText(const v1::Program& program) {
  constexpr size_t kMaxShownFiles = 20;
  const std::filesystem::path home = WorkingFolder(program);
  std::vector<std::string> names;
  for (const v1::PinnedFile* file : ListedFiles(program)) {
    const std::filesystem::path path = file->path();
    if (path != MainFile(program))
      names.push_back(IsWithin(path, home) ? path.lexically_relative(home) : path);
  }
  if (const size_t all = names.size(); all > kMaxShownFiles) {
    names.resize(kMaxShownFiles);
    names.push_back(fmt::format("{} more that --json lists", all - kMaxShownFiles));
  }
  if (program.has_bundle() && !IsFromRepository(program) && program.bundle().files().empty())
    names.push_back("all in " + home.string());
  for (const std::string& path : program.provided()) names.push_back("each machine's own " + path);
  return Join(names, ", ");
}

}  // namespace

std::string ExactTime(Duration time) {
  return time % 1s == 0s ? fmt::format("{}s", time / 1s)
                         : fmt::format("{}ms", static_cast<double>(time.count()) / 1e6);
}

std::vector<EnginePair> LimitPairs(const Limits& limits) {
  std::vector<EnginePair> pairs;
  if (limits.depth) pairs.push_back({"depth", std::to_string(*limits.depth)});
  if (limits.nodes) pairs.push_back({"nodes", std::to_string(*limits.nodes)});
  if (limits.move_time) pairs.push_back({"movetime", ExactTime(*limits.move_time)});
  if (limits.clock) pairs.push_back({"tc", limits.clock->control().Text()});
  return pairs;
}

RecordedVersion RecordedVersionOf(const EngineSetup& engine) {
  const v1::Bundle& bundle = engine.spec.program().bundle();
  return {.id = engine.spec.version(),
          .commit = bundle.worktree() ? std::string(kWorktreeRef) : bundle.commit(),
          .subject = bundle.worktree() ? "" : bundle.subject(),
          .limits = LimitKeys(engine.limits)};
}

std::vector<const v1::PinnedFile*> ListedFiles(const v1::Program& program) {
  std::map<std::pair<bool, std::string>, const v1::PinnedFile*> sorted;
  std::vector<const v1::PinnedFile*> files = PinnedFiles(program);
  for (const v1::PinnedFile& file : program.bundle().files()) files.push_back(&file);
  for (const v1::PinnedFile* file : std::exchange(files, {}))
    sorted.emplace(std::pair(file->path() != MainFile(program), file->path()), file);
  for (const auto& [order, file] : sorted) files.push_back(file);
  return files;
}

void AddVersions(const JobSetup& job, Document& document) {
  Table table({"Engine", "Version", "Limits", "Source"});
  std::vector<std::string> files;
  for (const EngineSetup& engine : job.engines) {
    table.AddRow(
        {engine.spec.name(), engine.spec.version(), LimitKeys(engine.limits), SourceText(engine)});
    if (const std::string text = FilesText(engine.spec.program()); !text.empty())
      files.push_back(fmt::format("Files of {}: {}", engine.spec.name(), text));
    const v1::Program& program = engine.spec.program();
    std::vector<std::string> variables(program.environment().begin(), program.environment().end());
    for (std::string& entry : variables) {
      if (program.environment_is_hidden()) entry += "...";
    }
    if (!variables.empty())
      files.push_back(fmt::format("Variables of {}: {}", engine.spec.name(), Join(variables, " ")));
  }
  document.Add(table);
  document.Add(PrintableLines(Join(files, "\n")));
}

}  // namespace leitai
