#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"

namespace leitai {

class JobLock;

// Says which process owns each job of a data folder. Each job has a range of bytes in one file,
// which its owner locks and writes its address into. So any number of jobs take one descriptor, and
// the operating system frees them when their owner ends. Thread-safe.
class JobLocks : public std::enable_shared_from_this<JobLocks> {
 public:
  static absl::StatusOr<std::shared_ptr<JobLocks>> Open(const std::filesystem::path& path);

  // Makes the caller the job's owner, whom others reach at `address`. Null if it has an owner.
  absl::StatusOr<std::shared_ptr<JobLock>> Acquire(uint64_t job, std::string_view address);

  // The owner's address, if the job has an owner.
  std::optional<std::string> OwnerOf(uint64_t job);

 private:
  friend class JobLock;

  JobLocks(std::filesystem::path path, Descriptor file)
      : path_(std::move(path)), file_(std::move(file)) {}

  void Release(uint64_t job);

  const std::filesystem::path path_;
  const Descriptor file_;
  Mutex mutex_;
  // The operating system does not keep a descriptor from its own locks.
  std::set<uint64_t> held_ ABSL_GUARDED_BY(mutex_);
};

// The ownership of a job, which ends with the object.
class JobLock {
 public:
  JobLock(std::shared_ptr<JobLocks> locks, uint64_t job) : locks_(std::move(locks)), job_(job) {}
  JobLock(const JobLock&) = delete;
  JobLock& operator=(const JobLock&) = delete;
  ~JobLock() { locks_->Release(job_); }

 private:
  const std::shared_ptr<JobLocks> locks_;
  const uint64_t job_;
};

}  // namespace leitai
