#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/content_store.h"
#include "base/file_lock.h"
#include "coordinator/store/store.h"

namespace leitai {

inline constexpr std::string_view kDatabaseFile = "leitai.db";
inline constexpr std::string_view kFilesFolder = "files";

// The folder that holds the database, the tokens and the locks. Several processes may use it at
// once, but each job has one owner. Thread-safe.
class DataFolder {
 public:
  // Creates or migrates what is there, as need be.
  static absl::StatusOr<DataFolder> Open(const std::filesystem::path& path);

  // The address of the standing coordinator that runs on this folder, if one does.
  static std::optional<std::string> CoordinatorOf(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  absl::StatusOr<std::string> AdminToken() const;

  // The programs and files that jobs name.
  ContentStore files() const { return ContentStore(path_ / kFilesFolder); }

  // A connection for one thread.
  absl::StatusOr<Store> Connect() const;
  absl::StatusOr<Database> OpenDatabase() const;

  // Makes the caller the folder's one standing coordinator, whom others reach at `address`.
  absl::StatusOr<FileLock> LockAsCoordinator(std::string_view address) const;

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
};

}  // namespace leitai
