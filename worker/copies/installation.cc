#include "worker/copies/installation.h"

#include <unistd.h>

#include <iterator>
#include <optional>
#include <set>

#include <absl/strings/str_replace.h>

#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/program_files.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

absl::Status CheckProvided(const fs::path& path, const Confinement& confinement) {
  if (access(path.c_str(), F_OK) != 0) {
    return absl::FailedPreconditionError(
        fmt::format("each machine must provide {}, and this one does not", path.string()));
  }
  // A job must not choose which of our files a sandbox sees.
  if (confinement.MayProvide(path)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      fmt::format("it needs {}, which {}", path.string(),
                  confinement.sandbox.empty()
                      ? "holds secrets of this machine's"
                      : "the sandbox shows only if the worker has --provide " + path.string()));
}

}  // namespace

std::vector<std::string> Installation::Arguments(MemoryShare memory) const {
  std::vector<std::string> words;
  for (const std::string& word : program_.via())
    words.push_back(words.empty() ? word : Redirected(word));
  // Java sizes its heap by the whole machine, and would fill it with garbage past its share.
  const auto sizes_heap = [](const std::string& word) { return word.starts_with("-Xm"); };
  if (memory.resident_bytes > 0 && !words.empty() && fs::path(words[0]).filename() == "java" &&
      std::ranges::none_of(words, sizes_heap)) {
    words.insert(words.begin() + 1,
                 fmt::format("-Xmx{}m", memory.resident_bytes / kMebibyte * 2 / 3));
  }
  if (const fs::path file = MainFile(program_); !file.empty()) words.push_back(copy_.Inside(file));
  for (const std::string& argument : program_.arguments()) words.push_back(Redirected(argument));
  return words;
}

absl::StatusOr<std::vector<fs::path>> Installation::NeededPaths(const fs::path& launcher) const {
  std::vector<fs::path> needed(program_.provided().begin(), program_.provided().end());
  if (launcher.is_absolute()) needed.push_back(launcher);
  for (const fs::path& path : needed) RETURN_IF_ERROR(CheckProvided(path, confinement_));
  if (!confinement_.visible) return needed;
  for (const fs::path& command : {launcher.is_relative() ? FindOnPath(launcher.native()) : launcher,
                                  InterpreterOf(copy_.Inside(MainFile(program_)))}) {
    std::error_code missing;
    const fs::path real = fs::canonical(command, missing);
    if (missing || !IsLauncher(command)) continue;
    for (const fs::path& path : {command, real}) {
      if (!IsSystemPath(path)) needed.push_back(InstallationOf(path));
    }
  }
  return needed;
}

absl::StatusOr<ProcessOptions> Installation::StartOptions(MemoryShare memory) {
  ProcessOptions options{.arguments = Arguments(memory),
                         .environment = Environment(),
                         .folder = copy_.Inside(WorkingFolder(program_)),
                         .piped = true,
                         .kept = true,
                         .memory_bytes = memory.allocated_bytes,
                         .memory_share = memory.resident_bytes};
  if (wine_) {
    ASSIGN_OR_RETURN(const fs::path wine, WinePrefix::FindWine());
    options.arguments.insert(options.arguments.begin(), wine.filename());
  }
  options.program = options.arguments.front();
  const bool is_launched = wine_ || !program_.via().empty();
  ASSIGN_OR_RETURN(const std::vector<fs::path> needed,
                   NeededPaths(is_launched ? options.program : ""));
  if (confinement_.visible) {
    RETURN_IF_ERROR(copy_.AddFolder("/tmp"));
    options.environment.insert(options.environment.begin(),
                               "TMPDIR=" + copy_.Inside("/tmp").string());
  }
  if (options.program.is_relative()) {
    const fs::path found = FindOnPath(options.program.native());
    if (found.empty()) {
      return absl::FailedPreconditionError(
          fmt::format("it is started by {}, which is not on the PATH", options.program.string()));
    }
    // A sandbox looks among the files that it can see.
    if (confinement_.sandbox.empty()) options.arguments.front() = options.program = found;
  }
  if (CanTracePaths()) {
    options.on_path = [this](const fs::path& path, PathUse use) {
      return guard_.Handle(path, use);
    };
  } else if (program_.found().absolute()) {
    return absl::FailedPreconditionError(
        "it names its files by absolute paths, and leading those to a copy needs ptrace, which is "
        "not allowed here");
  }
  return confinement_.Apply(std::move(options), needed, {copy_.root()});
}

std::vector<std::string> Installation::Environment() const {
  std::map<std::string, std::vector<std::string>> folders;
  for (const std::string& entry : program_.found().environment())
    folders[entry.substr(0, entry.find('='))].emplace_back(PathIn(entry));
  std::vector<std::string> environment;
  for (auto& [name, list] : folders) {
    if (name != "HOME") {
      for (std::string& folder : list) folder = copy_.Inside(folder);
      if (!EnvironmentValue(name).empty()) list.push_back(EnvironmentValue(name));
    }
    environment.push_back(fmt::format("{}={}", name, Join(list, ":")));
  }
  if (wine_) std::ranges::move(wine_->Environment(), std::back_inserter(environment));
  for (const std::string& entry : program_.environment()) environment.push_back(Redirected(entry));
  return environment;
}

std::string Installation::Redirected(std::string_view text) const {
  const fs::path path = PathIn(text);
  std::error_code missing;
  const fs::file_status status = fs::status(copy_.Inside(path), missing);
  // Any other folder may be where it is to write its logs.
  const bool is_copied = fs::is_regular_file(status) ||
                         (fs::is_directory(status) && IsWithin(path, BundleFolder(program_)));
  if (!is_copied) return std::string(text);
  text.remove_suffix(path.native().size());
  return std::string(text) +
         (wine_ ? WinePrefix::WindowsPath(copy_.Inside(path)) : copy_.Inside(path).string());
}

std::string Installation::ForReport(std::string_view text) const {
  std::vector<std::string> variables = confinement_.PassedEnvironment();
  variables.insert(variables.end(), program_.environment().begin(), program_.environment().end());
  return WithoutValues(
      absl::StrReplaceAll(std::string(text), {{copy_.root().native(), ""},
                                              {WinePrefix::WindowsPath(copy_.root()), "Z:"}}),
      variables);
}

std::string Installation::BuildHash() const {
  std::optional<std::set<std::filesystem::path>> used = guard_.UsedFiles();
  if (!IsFromRepository(program_) || !CanTracePaths() || !used) return "";
  used->insert(MainFile(program_));
  std::string listing;
  for (const std::filesystem::path& path : *used) {
    if (const absl::StatusOr<std::string> hash = Sha256OfFile(copy_.Inside(path)); hash.ok())
      listing += fmt::format("{} {}\n", *hash, path.string());
  }
  return listing.empty() ? "" : Sha256(listing);
}

}  // namespace leitai
