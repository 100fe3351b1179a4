#include "worker/copies/copy_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include <linux/fs.h>

#include "base/system/sha256.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// Another worker may have a disk with room.
absl::Status CopyFailure(const fs::path& path, const std::error_code& error) {
  if (!error) return absl::OkStatus();
  return absl::FailedPreconditionError(
      fmt::format("cannot make its copy of {}: {}", path.string(), error.message()));
}

absl::Status LeavesCopy(const fs::path& path) {
  return Broken("cannot make its copy of {}, which is behind a link that leads out of the copy",
                path.string());
}

// Keeps the file's mode and time, by which build tools and caches go.
std::error_code CopyFile(const fs::path& source, const fs::path& target) {
  const auto failure = [] { return std::error_code(errno, std::generic_category()); };
  const Descriptor from(open(source.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat file{};
  if (!from.valid() || fstat(from.get(), &file) != 0) return failure();
  Descriptor to(open(target.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file.st_mode));
  if (!to.valid()) return failure();
  // Btrfs and XFS can share the blocks until one of the files is changed.
  for (ssize_t count = ioctl(to.get(), FICLONE, from.get()); count != 0;) {
    count = TEMP_FAILURE_RETRY(sendfile(to.get(), from.get(), nullptr, 1 << 30));
    if (count < 0) return failure();
  }
  futimens(to.get(), std::array{file.st_atim, file.st_mtim}.data());
  // No file can be run while it is open for writing, and a child that another thread has just
  // forked may still have this one so. The second lock waits until the first has no holder.
  flock(to.get(), LOCK_EX);
  to.Close();
  flock(Descriptor(open(target.c_str(), O_RDONLY | O_CLOEXEC)).get(), LOCK_SH);
  return {};
}

}  // namespace

fs::path CopyFolder::Inside(const fs::path& path) const { return root() / path.relative_path(); }

fs::path CopyFolder::Resolve(const fs::path& path, const StepVisitor& visit) const {
  bool has_left = false;
  fs::path resolved = FollowLinks(path, [&](const fs::path& step, bool last) -> fs::path {
    if (has_left) return {};
    if (visit) visit(step, last);
    std::error_code no_link;
    fs::path target = fs::read_symlink(Inside(step), no_link);
    if (target.is_relative()) return target;
    has_left = !IsWithin(target, root());
    return has_left ? "" : "/" + target.native().substr(root().native().size());
  });
  return has_left ? "" : resolved;
}

absl::Status CopyFolder::AddFolder(const fs::path& path) const {
  const fs::path place = Resolve(path);
  if (place.empty()) return LeavesCopy(path);
  std::error_code error;
  fs::create_directories(Inside(place), error);
  return CopyFailure(path, error);
}

absl::Status CopyFolder::AddFile(const fs::path& path, const fs::path& source) const {
  const fs::path place = Resolve(path);
  if (place.empty()) return LeavesCopy(path);
  const fs::path target = Inside(place);
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  fs::remove(target, error);
  if (shares_files_) fs::create_hard_link(source, target, error);
  // Some file systems have no hard links.
  if (!shares_files_ || error) error = CopyFile(source, target);
  return CopyFailure(path, error);
}

absl::Status CopyFolder::AddLink(const fs::path& path, const fs::path& target,
                                 bool leaves_copy) const {
  const fs::path folder = Resolve(path.parent_path());
  if (folder.empty()) return absl::OkStatus();
  std::error_code error;
  fs::create_directories(Inside(folder), error);
  fs::create_symlink(leaves_copy || target.is_relative() ? target : Inside(target),
                     Inside(folder / path.filename()), error);
  return error == std::errc::file_exists ? absl::OkStatus() : CopyFailure(path, error);
}

absl::Status CopyFolder::Unshare(const fs::path& path) const {
  const fs::path file = Inside(path);
  std::error_code error;
  if (!fs::is_regular_file(file, error) || fs::hard_link_count(file, error) == 1)
    return absl::OkStatus();
  const fs::path draft = root() / SecretText();
  error = CopyFile(file, draft);
  if (!error) fs::rename(draft, file, error);
  return CopyFailure(path, error);
}

}  // namespace leitai
