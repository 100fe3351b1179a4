#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/content_store.h"
#include "base/file_lock.h"
#include "coordinator/store/store.h"

namespace leitai {

// The folder that holds the database, the tokens and the locks. Several processes may use it at
// once, but each job has one owner. Thread-safe.
class DataFolder {
 public:
  // Creates or migrates what is there, as need be.
  static absl::StatusOr<DataFolder> Open(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  const std::string& admin_token() const { return admin_token_; }
  const std::string& worker_token() const { return worker_token_; }

  // The programs and files that jobs name.
  ContentStore files() const { return ContentStore(path_ / "files"); }

  // A connection for one thread.
  absl::StatusOr<Store> Connect() const;

  // Makes the caller the job's owner, whom others reach at `address`. Gives nothing if the job has
  // an owner.
  absl::StatusOr<std::optional<FileLock>> LockJob(JobId job, std::string_view address) const;

  // The owner's address, if the job has an owner.
  std::optional<std::string> OwnerOf(JobId job) const;

 private:
  DataFolder(std::filesystem::path path, FileLock use)
      : path_(std::move(path)), use_(std::move(use)) {}

  std::filesystem::path JobLockPath(JobId job) const;

  std::filesystem::path path_;
  // Shared, and so keeps a migration from starting.
  FileLock use_;
  std::string admin_token_;
  std::string worker_token_;
};

}  // namespace leitai
