#include "base/system/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

namespace leitai {

absl::StatusOr<std::optional<FileLock>> FileLock::Acquire(const std::filesystem::path& path,
                                                          Mode mode, Duration patience) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return Broken("cannot open {}: {}", path.string(), ErrnoText());
  struct flock lock{};
  lock.l_type = mode == Mode::kShared ? F_RDLCK : F_WRLCK;
  const TimePoint deadline = Now() + patience;
  while (fcntl(file.get(), F_OFD_SETLK, &lock) != 0) {
    if (errno != EAGAIN && errno != EACCES) {
      return Broken("cannot lock {}: {}", path.string(), ErrnoText());
    }
    if (Now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(2ms);
  }
  return FileLock(std::move(file));
}

std::optional<std::string> FileLock::HolderNote(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid() && (errno == ENOENT || errno == ENOTDIR || errno == EACCES))
    return std::nullopt;
  struct flock lock{};
  lock.l_type = F_RDLCK;
  if (fcntl(file.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type == F_UNLCK) return std::nullopt;
  return ReadFile(path, kKibibyte).value_or("");
}

void FileLock::Share() {
  struct flock lock{};
  lock.l_type = F_RDLCK;
  fcntl(file_.get(), F_OFD_SETLK, &lock);
}

absl::Status FileLock::SetNote(std::string_view note) {
  // Writing over the last note takes no new room on a full disk.
  if (pwrite(file_.get(), note.data(), note.size(), 0) != std::ssize(note) ||
      ftruncate(file_.get(), std::ssize(note)) != 0) {
    return Broken("cannot write a lock file: {}", ErrnoText());
  }
  return absl::OkStatus();
}

}  // namespace leitai
