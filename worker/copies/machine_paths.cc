#include "worker/copies/machine_paths.h"

#include <algorithm>

#include "base/files.h"
#include "base/system/visible_paths.h"
#include "base/text.h"
#include "job/spec/program_files.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// These are the starts of paths, and the longest that matches decides. People keep their own work
// in those with a minus sign.
constexpr std::string_view kSystemPrefixes =
    "/usr/ /bin/ /sbin/ /lib/ /lib32/ /lib64/ /etc/ /proc/ /sys/ /dev/ /run/ /var/run/ /var/cache/ "
    "/var/lib/sss/ /nix/ /gnu/ /snap/ /opt/cuda /opt/rocm /opt/intel/ -/usr/src/ "
    "-/run/media/ -/usr/local/ /usr/local/lib /usr/local/cuda";

fs::path UserHome() { return ResolvePath("~"); }

bool AnyHolds(const std::vector<fs::path>& folders, const fs::path& path) {
  return std::ranges::any_of(folders,
                             [&](const fs::path& folder) { return IsWithin(path, folder); });
}

}  // namespace

bool IsSystemPath(const fs::path& path) {
  static const std::vector<std::string_view> kPrefixes = Words(kSystemPrefixes);
  const std::string text = path.native() + "/";
  std::pair<size_t, bool> longest;
  for (std::string_view prefix : kPrefixes) {
    const bool is_system = !prefix.starts_with('-');
    prefix.remove_prefix(is_system ? 0 : 1);
    if (text.starts_with(prefix)) longest = std::max(longest, {prefix.size(), is_system});
  }
  return longest.second;
}

bool IsInterpreterEnvironment(const fs::path& folder) {
  std::error_code missing;
  return fs::exists(folder / "pyvenv.cfg", missing) || fs::exists(folder / "conda-meta", missing);
}

MachinePaths::MachinePaths(const std::vector<fs::path>& own_folders, std::vector<fs::path> provided)
    : provided_(std::move(provided)),
      // Where pip puts a user's libraries, and Wine its system.
      installations_{UserHome() / ".local/lib", UserHome() / ".wine"} {
  for (const fs::path& folder : own_folders) {
    const bool is_shared = folder == "/" || folder == "/usr" ||
                           (IsSystemPath(folder) && folder.filename().native().ends_with("bin"));
    if (!is_shared && !folder.empty()) own_folders_.push_back(folder);
  }
}

bool MachinePaths::Contains(const fs::path& path) const {
  // Each Java process looks at the others' files there.
  if (AnyHolds(provided_, path) || path.native().starts_with("/tmp/hsperfdata_")) return true;
  // An installation may be inside the program's folder, and that folder inside an installation.
  for (const fs::path& installation : installations_) {
    const auto lies_between = [&](const fs::path& own) {
      return IsWithin(path, own) && IsWithin(own, installation);
    };
    if (IsWithin(path, installation) && std::ranges::none_of(own_folders_, lies_between))
      return true;
  }
  return IsSystemPath(path) && !AnyHolds(own_folders_, path);
}

bool MachinePaths::IsProgramsOwn(const fs::path& path) const {
  const fs::path home = UserHome();
  // A program that lies in the home folder does not own ~/.ssh and its like.
  const bool is_hidden =
      IsWithin(path, home) && path != home && path.lexically_relative(home).native()[0] == '.';
  return std::ranges::any_of(own_folders_, [&](const fs::path& own) {
    return IsWithin(path, own) && !(is_hidden && IsWithin(home, own));
  });
}

void MachinePaths::NoteCommand(const fs::path& command) {
  std::error_code missing;
  if (!IsLauncher(command) || !fs::exists(command, missing)) return;
  for (const fs::path& path : {command, fs::weakly_canonical(command, missing)}) {
    const fs::path installation = InstallationOf(path);
    if (!IsSystemPath(path) && !AnyHolds(installations_, installation))
      installations_.push_back(installation);
  }
}

}  // namespace leitai
