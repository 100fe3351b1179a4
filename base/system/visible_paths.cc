#include "base/system/visible_paths.h"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSystemFolders =
    "/usr /bin /sbin /lib /lib32 /lib64 /etc /etc/resolv.conf /proc /sys /nix /gnu /snap "
    "/var/cache/fontconfig /var/lib/sss /run/current-system";
// People keep their own work in these too.
constexpr std::string_view kToolFolders = "/opt ~/.local/lib ~/.rustup";
constexpr std::string_view kSystemSecrets =
    "/etc/leitai /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private";
// The starts of the names of those in /dev that are harmless, or that engines compute on.
constexpr std::string_view kDevices = "null zero full random urandom nvidia dri kfd dxg";
// The variables that name folders of programs and libraries.
constexpr std::string_view kToolVariables =
    "PATH LD_LIBRARY_PATH CC CXX CPATH LIBRARY_PATH PKG_CONFIG_PATH RUSTUP_HOME GOROOT JAVA_HOME "
    "DOTNET_ROOT PYTHONPATH VIRTUAL_ENV";

fs::path RealPath(const fs::path& path) {
  std::error_code missing;
  return fs::weakly_canonical(path, missing);
}

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  return entries;
}

bool LooksSecret(const fs::path& path) {
  return path.extension() == ".token" || access((path / "leitai.db").c_str(), F_OK) == 0;
}

// Engines that were built beside Leitai, as in a conda environment, use these too.
std::set<fs::path> OwnLibraryFolders() {
  std::set<fs::path> folders;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* found) {
        const fs::path folder = fs::path(library->dlpi_name).parent_path();
        if (folder.filename() == "lib") static_cast<std::set<fs::path>*>(found)->insert(folder);
        return 0;
      },
      &folders);
  return folders;
}

std::set<fs::path> ToolFolders(const std::vector<std::string>& variables) {
  std::set<fs::path> folders = OwnLibraryFolders();
  for (const std::string_view folder : Words(kToolFolders)) folders.insert(ResolvePath(folder));
  for (const std::string_view entry : variables) {
    const std::string_view name = entry.substr(0, entry.find('='));
    if (std::ranges::count(Words(kToolVariables), name) == 0) continue;
    for (const std::string_view word : Words(entry.substr(name.size() + 1), ":")) {
      if (!word.starts_with('/')) continue;
      const fs::path path = ResolvePath(word);
      folders.insert(path);
      if (name.starts_with('C')) folders.insert(InstallationOf(path));
      if (name != "PATH") continue;
      // A Python environment has a link to the interpreter that it was made from.
      for (const fs::path& command : {path / "sh", RealPath(path / "python3")})
        folders.insert(InstallationOf(command));
    }
  }
  std::erase_if(folders, [](const fs::path& folder) {
    return IsWithin(RealPath(ResolvePath("~")), RealPath(folder)) ||
           IsWithin(RealPath(folder), "/usr");
  });
  return folders;
}

}  // namespace

fs::path InstallationOf(const fs::path& command) {
  const fs::path folder = command.parent_path();
  const fs::path prefix = folder.parent_path();
  const bool has_prefix = (folder.filename() == "bin" || folder.filename() == "shims") &&
                          !IsWithin(ResolvePath("~"), prefix) && prefix != ResolvePath("~/.local");
  return has_prefix ? prefix : command;
}

VisiblePaths::VisiblePaths(const std::vector<fs::path>& secrets,
                           const std::vector<fs::path>& provided,
                           const std::vector<std::string>& variables) {
  for (const fs::path& secret : secrets) secrets_.push_back(RealPath(secret));
  for (const fs::path secret : Words(kSystemSecrets)) {
    if (access(secret.c_str(), R_OK) == 0) secrets_.push_back(secret);
  }
  for (const std::string_view folder : Words(kSystemFolders))
    Grant(RealPath(folder), FileAccess::kRead, false, grants_);
  for (const fs::path& folder : ToolFolders(variables))
    Grant(RealPath(folder), FileAccess::kRead, true, grants_);
  for (const fs::path& path : provided) Grant(RealPath(path), FileAccess::kRead, true, grants_);
  Grant("/dev/shm", FileAccess::kWrite, true, grants_);
  for (const fs::path& device : EntriesOf("/dev")) {
    const auto names_it = [&](std::string_view start) {
      return device.filename().native().starts_with(start);
    };
    if (std::ranges::any_of(Words(kDevices), names_it))
      grants_.emplace_back(device, FileAccess::kWrite);
  }
}

bool VisiblePaths::IsSecret(const fs::path& path) const {
  const fs::path real = RealPath(path);
  for (fs::path at = real; at.has_relative_path(); at = at.parent_path()) {
    if (LooksSecret(at) || std::ranges::count(secrets_, at) > 0) return true;
  }
  return false;
}

void VisiblePaths::Grant(const fs::path& path, FileAccess access, bool search,
                         Grants& grants) const {
  if (path.empty() || IsSecret(path)) return;
  const auto is_below = [&](const fs::path& secret) { return IsWithin(secret, path); };
  const bool holds_secret = std::ranges::any_of(secrets_, is_below);
  const std::vector<fs::path> entries =
      search || holds_secret ? EntriesOf(path) : std::vector<fs::path>();
  if (!holds_secret && std::ranges::none_of(entries, LooksSecret)) {
    grants.emplace_back(path, access);
    return;
  }
  grants.emplace_back(path, FileAccess::kList);
  for (const fs::path& entry : entries) {
    // What a link leads to has rules of its own.
    if (std::error_code ignored; !fs::is_symlink(entry, ignored))
      Grant(entry, access, false, grants);
  }
}

absl::StatusOr<FileRules> VisiblePaths::RulesFor(const std::vector<fs::path>& needed,
                                                 const std::vector<fs::path>& own) const {
  Grants grants = grants_;
  for (const fs::path& path : needed) Grant(RealPath(path), FileAccess::kRead, true, grants);
  for (const fs::path& folder : own) grants.emplace_back(folder, FileAccess::kWrite);
  ASSIGN_OR_RETURN(FileRules rules, FileRules::Create());
  for (const auto& [path, access] : grants) RETURN_IF_ERROR(rules.Allow(path, access));
  return rules;
}

}  // namespace leitai
