#include "worker/copies/installation.h"

#include <unistd.h>

#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "proto/wire/program_files.h"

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
  return absl::FailedPreconditionError(fmt::format(
      "it needs {0}, which the sandbox shows only if the worker has --provide {0}", path.string()));
}

}  // namespace

absl::StatusOr<ProcessOptions> Installation::StartOptions() {
  ProcessOptions options{.environment = Environment(),
                         .folder = copy_.Inside(WorkingFolder(program_)),
                         .piped = true,
                         .kept = true};
  for (const std::string& word : program_.via())
    options.arguments.push_back(options.arguments.empty() ? word : Redirected(word));
  if (const fs::path file = MainFile(program_); !file.empty())
    options.arguments.push_back(copy_.Inside(file));
  for (const std::string& argument : program_.arguments())
    options.arguments.push_back(Redirected(argument));
  options.program = options.arguments.front();
  std::vector<fs::path> provided(program_.provided().begin(), program_.provided().end());
  if (!program_.via().empty() && options.program.is_absolute()) provided.push_back(options.program);
  for (const fs::path& path : provided) RETURN_IF_ERROR(CheckProvided(path, confinement_));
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
  return confinement_.Apply(std::move(options), provided.empty() ? provided : confinement_.provided,
                            copy_.root());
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
  return std::string(text) + copy_.Inside(path).string();
}

std::string Installation::WithOriginalPaths(std::string_view text) const {
  return absl::StrReplaceAll(std::string(text), {{copy_.root().native(), ""}});
}

}  // namespace leitai
