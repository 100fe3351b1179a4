#include "base/confinement.h"

#include <algorithm>
#include <map>

#include "base/command.h"
#include "base/text.h"

namespace leitai {
namespace {

// Where tools and libraries are, and how text is read. None of these holds a secret.
constexpr std::string_view kUsualVariables =
    "PATH HOME USER LOGNAME LANG LC_ALL LC_CTYPE TZ TMPDIR LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES "
    "CC CXX CFLAGS CXXFLAGS LDFLAGS CPATH LIBRARY_PATH PKG_CONFIG_PATH CARGO_HOME RUSTUP_HOME "
    "GOROOT JAVA_HOME DOTNET_ROOT PYTHONPATH VIRTUAL_ENV WINEPREFIX";

constexpr std::string_view kSystemPaths =
    "/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache /sys/devices/system";

using Variables = std::map<std::string, std::string>;

Variables CleanEnvironment(const std::vector<std::string>& passed) {
  const std::vector<std::string_view> usual = Words(kUsualVariables);
  Variables variables;
  for (const std::string& entry : EnvironmentWithoutOurs()) {
    const std::string name = entry.substr(0, entry.find('='));
    if (std::ranges::count(usual, name) > 0 || std::ranges::count(passed, name) > 0)
      variables[name] = EnvironmentValue(name);
  }
  return variables;
}

// Debian keeps there what its Java and Mono cannot start without.
std::vector<std::string> RuntimeConfigurations() {
  std::vector<std::string> paths;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator("/etc", none)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("java") || name == "mono") paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace

bool Confinement::MayProvide(const std::filesystem::path& path) const {
  std::error_code missing;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, missing);
  const auto holds = [&](const std::filesystem::path& folder) { return IsWithin(real, folder); };
  return sandbox.empty() || std::ranges::any_of(Words(kSystemPaths), holds) ||
         std::ranges::any_of(provided, holds);
}

absl::Status Confinement::UseSandbox() {
  sandbox = FindOnPath("bwrap");
  if (sandbox.empty()) return BadInput("there is no bwrap on the PATH; install bubblewrap");
  ASSIGN_OR_RETURN(
      const CommandResult tried,
      RunCommand(Apply({.program = "/bin/true", .arguments = {"true"}, .folder = "/"}, {}), 30s,
                 kKibibyte));
  if (tried.succeeded) return absl::OkStatus();
  return Broken("bubblewrap does not work here: {}", Trim(tried.errors));
}

ProcessOptions Confinement::Apply(ProcessOptions options,
                                  const std::vector<std::filesystem::path>& readable,
                                  const std::filesystem::path& writable) const {
  Variables variables = CleanEnvironment(passed_variables);
  if (!sandbox.empty()) variables["HOME"] = variables["TMPDIR"] = "/tmp";
  for (const std::string& entry : std::exchange(options.environment, {})) {
    const size_t sign = entry.find('=');
    variables[entry.substr(0, sign)] = entry.substr(sign + 1);
  }
  options.is_guest = true;
  options.memory_bytes = memory_bytes;
  if (sandbox.empty()) {
    for (const auto& [name, value] : variables)
      options.environment.push_back(fmt::format("{}={}", name, value));
    return options;
  }
  std::vector<std::string> words = {"bwrap",         "--unshare-all", "--die-with-parent",
                                    "--new-session", "--cap-drop",    "ALL",
                                    "--proc",        "/proc",         "--dev",
                                    "/dev",          "--size",        "1073741824",
                                    "--tmpfs",       "/tmp"};
  const auto add = [&](std::initializer_list<std::string_view> more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  for (const std::string_view path : Words(kSystemPaths)) add({"--ro-bind-try", path, path});
  for (const std::string& path : RuntimeConfigurations()) add({"--ro-bind-try", path, path});
  for (const std::filesystem::path& path : readable)
    add({"--ro-bind", path.native(), path.native()});
  if (!writable.empty()) add({"--bind", writable.native(), writable.native()});
  // Not as bubblewrap's own environment, where LD_PRELOAD would act outside the sandbox.
  for (const auto& [name, value] : variables) add({"--setenv", name, value});
  add({"--remount-ro", "/", "--chdir", options.folder.native(), "--", options.program.native()});
  words.insert(words.end(), options.arguments.begin() + 1, options.arguments.end());
  options.program = sandbox;
  options.arguments = std::move(words);
  return options;
}

}  // namespace leitai
