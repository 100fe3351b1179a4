#include "coordinator/store/job_locks.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/mutex.h"
#include "base/status.h"

namespace leitai {
namespace {

constexpr off_t kBytesForAJob = 64;
// A higher id would overflow an offset, and is no job's.
constexpr uint64_t kMaxLockedJob = uint64_t{1} << 48;

struct flock RangeOf(uint64_t job, int16_t type) {
  return {.l_type = type,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(std::min(job, kMaxLockedJob)) * kBytesForAJob,
          .l_len = kBytesForAJob};
}

}  // namespace

absl::StatusOr<std::shared_ptr<JobLocks>> JobLocks::Open(const std::filesystem::path& path) {
  RETURN_IF_ERROR(CreatePrivateFileOnce(path, ""));
  Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file.valid()) return Broken("cannot open {}: {}", path.string(), ErrnoText());
  return std::shared_ptr<JobLocks>(new JobLocks(path, std::move(file)));
}

absl::StatusOr<std::shared_ptr<JobLock>> JobLocks::Acquire(uint64_t job, std::string_view address) {
  struct flock range = RangeOf(job, F_WRLCK);
  {
    const MutexLock guard(mutex_);
    if (held_.contains(job)) return nullptr;
    if (fcntl(file_.get(), F_OFD_SETLK, &range) != 0) {
      if (errno == EAGAIN || errno == EACCES) return nullptr;
      return Shortage("cannot lock {}: {}", path_.string(), ErrnoText());
    }
    held_.insert(job);
  }
  auto lock = std::make_shared<JobLock>(shared_from_this(), job);
  std::string note(address);
  note.resize(kBytesForAJob);
  // On a full disk the job must run all the same. Other processes then cannot reach it, and say so.
  std::ignore = pwrite(file_.get(), note.data(), note.size(), range.l_start);
  return lock;
}

std::optional<std::string> JobLocks::OwnerOf(uint64_t job) {
  const MutexLock guard(mutex_);
  struct flock range = RangeOf(job, F_RDLCK);
  const off_t start = range.l_start;
  if (!held_.contains(job) && fcntl(file_.get(), F_OFD_GETLK, &range) == 0 &&
      range.l_type == F_UNLCK) {
    return std::nullopt;
  }
  std::string note(kBytesForAJob, '\0');
  std::ignore = pread(file_.get(), note.data(), note.size(), start);
  return note.substr(0, note.find('\0'));
}

void JobLocks::Release(uint64_t job) {
  const MutexLock guard(mutex_);
  struct flock range = RangeOf(job, F_UNLCK);
  fcntl(file_.get(), F_OFD_SETLK, &range);
  held_.erase(job);
}

}  // namespace leitai
