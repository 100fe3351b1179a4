#include "base/system/confinement.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include <absl/strings/str_replace.h>

#include "base/system/command.h"
#include "base/text.h"

namespace leitai {
namespace {

// Where tools and libraries are, and how text is read. None of these holds a secret.
constexpr std::string_view kDefaultVariables =
    "PATH HOME USER LOGNAME LANG LC_ALL LC_CTYPE TZ TMPDIR LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES "
    "CC CXX CFLAGS CXXFLAGS LDFLAGS CPATH LIBRARY_PATH PKG_CONFIG_PATH CARGO_HOME RUSTUP_HOME "
    "GOROOT JAVA_HOME DOTNET_ROOT PYTHONPATH VIRTUAL_ENV WINEPREFIX";

constexpr std::string_view kSystemPaths =
    "/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache /sys/devices/system";

using Variables = std::map<std::string, std::string>;

Variables CleanEnvironment(const std::vector<std::string>& passed) {
  const std::vector<std::string_view> usual = Words(kDefaultVariables);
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

std::vector<std::string> EntriesIn(const Variables& variables) {
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

// The arguments with which bubblewrap sets the variables. On its command line every user could read
// them, and in its own environment LD_PRELOAD would act outside the sandbox.
absl::StatusOr<Descriptor> FileOfVariables(const Variables& variables) {
  Descriptor file(memfd_create("variables", MFD_CLOEXEC));
  if (!file.valid()) return Broken("cannot start the sandbox: {}", ErrnoText());
  std::string arguments;
  for (const auto& [name, value] : variables)
    arguments += fmt::format("--setenv{0}{1}{0}{2}{0}", '\0', name.c_str(), value.c_str());
  RETURN_IF_ERROR(WriteAll(file.get(), arguments));
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::vector<std::string> SandboxArguments(const ProcessOptions& options,
                                          const std::vector<std::filesystem::path>& readable,
                                          const std::vector<std::filesystem::path>& writable) {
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
  for (const std::filesystem::path& path : writable) add({"--bind", path.native(), path.native()});
  add({"--args", std::to_string(kExtraDescriptor), "--remount-ro", "/", "--chdir",
       options.folder.native(), "--", options.program.native()});
  words.insert(words.end(), options.arguments.begin() + 1, options.arguments.end());
  return words;
}

}  // namespace

bool Confinement::MayProvide(const std::filesystem::path& path) const {
  if (visible) return !visible->IsSecret(path);
  std::error_code missing;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, missing);
  const auto holds = [&](const std::filesystem::path& folder) { return IsWithin(real, folder); };
  return sandbox.empty() || std::ranges::any_of(Words(kSystemPaths), holds) ||
         std::ranges::any_of(provided, holds);
}

absl::Status Confinement::UseSandbox() {
  sandbox = FindOnPath("bwrap");
  if (sandbox.empty()) return BadInput("there is no bwrap on the PATH; install bubblewrap");
  ASSIGN_OR_RETURN(const ProcessOptions trial,
                   Apply({.program = "/bin/true", .arguments = {"true"}, .folder = "/"}, {}, {}));
  ASSIGN_OR_RETURN(const CommandResult tried, RunCommand(trial, 30s, kKibibyte));
  if (tried.succeeded) return absl::OkStatus();
  return Broken("bubblewrap does not work here: {}", Trim(tried.errors));
}

absl::Status Confinement::UseLandlock(const std::vector<std::filesystem::path>& secrets) {
  RETURN_IF_ERROR(CheckLandlock());
  visible = std::make_shared<VisiblePaths>(secrets, provided, EntriesIn(CleanEnvironment({})));
  return absl::OkStatus();
}

std::vector<std::string> Confinement::PassedEnvironment() const {
  Variables variables = CleanEnvironment(passed_variables);
  std::erase_if(variables, [&](const auto& entry) {
    return std::ranges::count(passed_variables, entry.first) == 0;
  });
  return EntriesIn(variables);
}

absl::StatusOr<ProcessOptions> Confinement::Apply(
    ProcessOptions options, const std::vector<std::filesystem::path>& needed,
    const std::vector<std::filesystem::path>& own) const {
  Variables variables = CleanEnvironment(passed_variables);
  if (!sandbox.empty()) variables["HOME"] = variables["TMPDIR"] = "/tmp";
  for (const std::string& entry : std::exchange(options.environment, {})) {
    const size_t sign = entry.find('=');
    variables[entry.substr(0, sign)] = entry.substr(sign + 1);
    if (sign == std::string::npos) variables.erase(entry);
  }
  options.is_guest = true;
  if (memory_bytes > 0) options.memory_bytes = memory_bytes;
  if (visible) {
    ASSIGN_OR_RETURN(const FileRules rules, visible->RulesFor(needed, own));
    options.file_rules = rules.descriptor();
  }
  if (sandbox.empty()) {
    options.environment = EntriesIn(variables);
    return options;
  }
  ASSIGN_OR_RETURN(Descriptor file, FileOfVariables(variables));
  options.extra_file = std::make_shared<Descriptor>(std::move(file));
  options.arguments = SandboxArguments(options, needed.empty() ? needed : provided, own);
  options.program = sandbox;
  return options;
}

std::string WithoutValues(std::string text, const std::vector<std::string>& variables) {
  constexpr size_t kMinSecretBytes = 6;
  for (const std::string& entry : variables) {
    const size_t sign = entry.find('=');
    const std::string value = entry.substr(sign + 1);
    if (value.size() < kMinSecretBytes || value.starts_with('/')) continue;
    const std::string name = "$" + entry.substr(0, sign);
    absl::StrReplaceAll({{value, name}}, &text);
    // Only the end of a long output is kept, and that may begin within a value.
    for (size_t cut = 1; cut + kMinSecretBytes <= value.size(); ++cut) {
      if (!text.starts_with(std::string_view(value).substr(cut))) continue;
      text.replace(0, value.size() - cut, name);
      break;
    }
  }
  return text;
}

}  // namespace leitai
