#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/system/certificate.h"
#include "base/system/content_store.h"
#include "base/system/file_lock.h"
#include "coordinator/store/job_locks.h"
#include "coordinator/store/store.h"

namespace leitai {

inline constexpr std::string_view kDatabaseFile = "leitai.db";
inline constexpr std::string_view kFilesFolder = "files";
inline constexpr std::string_view kCertificateFile = "coordinator.crt";
inline constexpr std::string_view kCertificateKeyFile = "coordinator.key";
// The cache of a local run's workers.
inline constexpr std::string_view kLocalCacheFolder = "cache";

// The folder that holds the database, the tokens, the certificate and the locks. Several processes
// of one user and one machine may use it at once, but each job has one owner. Thread-safe.
class DataFolder {
 public:
  // Creates or migrates what is there, as need be, and closes it to other users.
  static absl::StatusOr<DataFolder> Open(const std::filesystem::path& path);

  // The address of the coordinator daemon that runs on this folder, if one does.
  static std::optional<std::string> CoordinatorOf(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  absl::StatusOr<std::string> AdminToken() const;

  // The folder's own, which the tokens that it makes vouch for.
  absl::StatusOr<Certificate> ReadCertificate() const;
  const std::string& fingerprint() const { return fingerprint_; }

  // The programs and files that jobs name.
  ContentStore files() const { return ContentStore(path_ / kFilesFolder); }

  // A connection for one thread.
  absl::StatusOr<Store> Connect() const;
  absl::StatusOr<Database> OpenDatabase() const;

  // Makes the caller the folder's one coordinator daemon, whom others reach at `address`.
  absl::StatusOr<FileLock> LockAsCoordinator(std::string_view address) const;

  JobLocks& job_locks() const { return *job_locks_; }

 private:
  DataFolder(std::filesystem::path path, FileLock machine, FileLock use)
      : path_(std::move(path)), machine_(std::move(machine)), use_(std::move(use)) {}

  absl::Status PrepareSecrets();

  std::filesystem::path path_;
  // Both are shared. They keep other machines out, and a migration from starting.
  FileLock machine_;
  FileLock use_;
  std::shared_ptr<JobLocks> job_locks_;
  std::string fingerprint_;
};

}  // namespace leitai
