#include "base/system/landlock.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include <linux/capability.h>
#include <linux/landlock.h>

namespace leitai {
namespace {

// These came with later versions of Landlock than some systems' headers have.
constexpr uint64_t kLinkAcrossFolders = 1 << 13;
constexpr uint64_t kTruncate = 1 << 14;
constexpr uint64_t kScopeSignals = 1 << 1;
struct RulesetAttributes {
  uint64_t handled_files = 0;
  uint64_t handled_network = 0;
  uint64_t scoped = 0;
};

constexpr uint64_t kFirstVersionRights = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
constexpr uint64_t kReadRights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kWriteRights = ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK);
// The others are for folders alone.
constexpr uint64_t kRightsOfAFile = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                    LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;

long LandlockVersion() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

// Root keeps its right to other users' files, which the rules still limit.
bool DropCapabilities() {
  constexpr uint32_t kKept = 1 << CAP_CHOWN | 1 << CAP_DAC_OVERRIDE;
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (syscall(SYS_capget, &header, sets.data()) != 0) return false;
  sets = {{{sets[0].effective & kKept, sets[0].permitted & kKept, 0}}};
  return syscall(SYS_capset, &header, sets.data()) == 0;
}

}  // namespace

absl::Status CheckLandlock() {
  if (LandlockVersion() >= 1) return absl::OkStatus();
  return absl::UnimplementedError(errno == EOPNOTSUPP ? "its kernel has Landlock turned off"
                                                      : "its kernel offers no Landlock");
}

absl::StatusOr<FileRules> FileRules::Create() {
  const long version = LandlockVersion();
  const RulesetAttributes attributes{.handled_files = kFirstVersionRights |
                                                      (version >= 2 ? kLinkAcrossFolders : 0) |
                                                      (version >= 3 ? kTruncate : 0),
                                     .scoped = version >= 6 ? kScopeSignals : 0};
  Descriptor rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!rules.valid()) return Broken("cannot confine a program: {}", ErrnoText());
  return FileRules(std::move(rules), attributes.handled_files);
}

absl::Status FileRules::Allow(const std::filesystem::path& path, FileAccess access) {
  const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!file.valid() && errno != EMFILE && errno != ENFILE) return absl::OkStatus();
  landlock_path_beneath_attr rule{.allowed_access = handled_, .parent_fd = file.get()};
  rule.allowed_access &= access == FileAccess::kList   ? LANDLOCK_ACCESS_FS_READ_DIR
                         : access == FileAccess::kRead ? kReadRights
                                                       : kWriteRights;
  struct stat status{};
  if (file.valid() && fstat(file.get(), &status) == 0) {
    if (!S_ISDIR(status.st_mode)) rule.allowed_access &= kRightsOfAFile;
    if (syscall(SYS_landlock_add_rule, descriptor_->get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) ==
        0) {
      return absl::OkStatus();
    }
  }
  return Broken("cannot show {} to a confined program: {}", path.string(), ErrnoText());
}

bool EnforceFileRules(int descriptor) {
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && DropCapabilities() &&
         syscall(SYS_landlock_restrict_self, descriptor, 0) == 0;
}

}  // namespace leitai
