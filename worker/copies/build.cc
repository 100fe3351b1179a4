#include "worker/copies/build.h"

#include <unistd.h>

#include <chrono>
#include <map>
#include <memory>

#include "base/files.h"
#include "base/status.h"
#include "base/system/archive.h"
#include "base/system/command.h"
#include "base/system/log.h"
#include "base/system/path_tracer.h"
#include "base/system/process.h"
#include "base/text.h"
#include "base/time.h"
#include "job/spec/travelling_files.h"
#include "job/spec/windows_program.h"
#include "worker/copies/path_guard.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr Duration kMaxBuildTime = std::chrono::hours(1);
constexpr size_t kKeptOfBuildOutput = 6000;

// The error for reading each Git LFS pointer in the folder, by its path.
absl::StatusOr<std::map<fs::path, absl::Status>> LfsPointersIn(const fs::path& folder) {
  ASSIGN_OR_RETURN(const std::vector<fs::path> paths, ListTree(folder));
  std::map<fs::path, absl::Status> pointers;
  for (const fs::path& path : paths) {
    if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) continue;
    const absl::Status status = CheckIsNoLfsPointer(path, path.lexically_relative(folder));
    if (!status.ok()) pointers[path] = status;
  }
  return pointers;
}

absl::Status RunBuild(const v1::Bundle& bundle, const fs::path& folder,
                      const Confinement& confinement, const std::atomic<bool>* stop) {
  const std::string source =
      bundle.worktree() ? "the working tree" : fmt::format("commit {:.12}", bundle.commit());
  LogInfo({"building"}, "building {} from {}", bundle.program(), source);
  const std::string place = fmt::format("cannot build {} with {}", source, Quoted(bundle.build()));
  ProcessOptions shell{.program = "/bin/sh",
                       .arguments = {"sh", "-c", "exec 2>&1\n" + bundle.build()},
                       .folder = folder,
                       .yields = true};
  std::vector<fs::path> own = {folder};
  std::unique_ptr<TemporaryFolder> home;
  if (confinement.visible) {
    ASSIGN_OR_RETURN(home, TemporaryFolder::Create());
    own.push_back(home->path());
    shell.environment = EnvironmentWithHome(home->path());
  }
  ASSIGN_OR_RETURN(shell, confinement.Apply(std::move(shell), {}, own));
  // A build may put a network into the program, where nothing would show later that it is none.
  ASSIGN_OR_RETURN(auto pointers, LfsPointersIn(folder));
  absl::Status read_pointer;
  if (!pointers.empty() && CanTracePaths()) {
    shell.on_path = [&](const fs::path& path, PathUse use) {
      const auto pointer = pointers.find(path.lexically_normal());
      // The build may have fetched the real file by now.
      if (use == PathUse::kRead && pointer != pointers.end() && !CheckIsNoLfsPointer(path, "").ok())
        read_pointer.Update(pointer->second);
      return fs::path();
    };
  }
  ASSIGN_OR_RETURN(const CommandResult result,
                   At(place, RunCommand(shell, kMaxBuildTime, kKeptOfBuildOutput, stop)));
  if (!read_pointer.ok()) return BadInput("{}: it {}", place, MessageOf(read_pointer));
  if (result.succeeded) return absl::OkStatus();
  return Broken(
      "{}: it {}\n{}", place, result.ending,
      Trim(WithoutValues(result.output + result.errors, confinement.PassedEnvironment())));
}

}  // namespace

std::vector<std::string> EnvironmentWithHome(const fs::path& home) {
  std::vector<std::string> entries = {"HOME=" + home.string(), "TMPDIR=" + home.string(),
                                      "CARGO_HOME=" + (home / ".cargo").string(),
                                      "PYTHONUSERBASE=" + ResolvePath("~/.local").string()};
  if (EnvironmentValue("RUSTUP_HOME").empty())
    entries.push_back("RUSTUP_HOME=" + ResolvePath("~/.rustup").string());
  return entries;
}

absl::Status BuildProgram(const v1::Program& program, const fs::path& folder,
                          const Confinement& confinement, const std::atomic<bool>* stop) {
  const v1::Bundle& bundle = program.bundle();
  if (!bundle.build().empty()) RETURN_IF_ERROR(RunBuild(bundle, folder, confinement, stop));
  const bool needs_to_run = program.via().empty() && WindowsBitsOf(folder / bundle.program()) == 0;
  if (access((folder / bundle.program()).c_str(), needs_to_run ? X_OK : R_OK) == 0)
    return absl::OkStatus();
  return Broken("cannot find {} {} in {}", needs_to_run ? "an executable" : "the file",
                Quoted(bundle.program()),
                bundle.build().empty() ? "its files; does it need build=?" : "what the build made");
}

}  // namespace leitai
