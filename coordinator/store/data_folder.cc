#include "coordinator/store/data_folder.h"

#include "base/sha256.h"
#include "coordinator/store/schema.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

constexpr std::string_view kDatabaseFile = "leitai.db";
constexpr std::string_view kLockFolder = "locks";

// Gives the shared lock on a database of today's format.
absl::StatusOr<FileLock> PrepareDatabase(const std::filesystem::path& folder) {
  const std::filesystem::path lock = folder / kLockFolder / "database";
  // Another process may migrate between our two locks, so each round looks again.
  for (const TimePoint deadline = Now() + 30s; Now() < deadline;) {
    for (const FileLock::Mode mode : {FileLock::Mode::kShared, FileLock::Mode::kExclusive}) {
      ASSIGN_OR_RETURN(std::optional<FileLock> held, FileLock::Acquire(lock, mode, 50ms));
      if (!held) break;
      ASSIGN_OR_RETURN(Database database, Database::Open(folder / kDatabaseFile));
      ASSIGN_OR_RETURN(const bool outdated, At(folder.string(), NeedsMigration(database)));
      if (mode == FileLock::Mode::kShared && !outdated) return *std::move(held);
      if (mode == FileLock::Mode::kExclusive) RETURN_IF_ERROR(Migrate(database));
    }
  }
  return Broken(
      "{}: its database must be migrated, but another Leitai is using it; stop that first",
      folder.string());
}

absl::StatusOr<std::string> PrepareToken(const std::filesystem::path& file) {
  RETURN_IF_ERROR(CreatePrivateFileOnce(file, SecretText() + "\n"));
  return ReadToken(file);
}

}  // namespace

absl::StatusOr<DataFolder> DataFolder::Open(const std::filesystem::path& path) {
  RETURN_IF_ERROR(CreateFolders(path / kLockFolder));
  ASSIGN_OR_RETURN(FileLock use, PrepareDatabase(path));
  DataFolder folder(path, std::move(use));
  ASSIGN_OR_RETURN(folder.admin_token_, PrepareToken(path / kAdminTokenFile));
  ASSIGN_OR_RETURN(folder.worker_token_, PrepareToken(path / kWorkerTokenFile));
  return folder;
}

absl::StatusOr<Store> DataFolder::Connect() const {
  ASSIGN_OR_RETURN(Database database, Database::Open(path_ / kDatabaseFile));
  return Store(std::move(database));
}

absl::StatusOr<std::optional<FileLock>> DataFolder::LockJob(JobId job,
                                                            std::string_view address) const {
  ASSIGN_OR_RETURN(std::optional<FileLock> lock,
                   FileLock::Acquire(JobLockPath(job), FileLock::Mode::kExclusive));
  if (lock) RETURN_IF_ERROR(lock->SetNote(address));
  return lock;
}

std::optional<std::string> DataFolder::OwnerOf(JobId job) const {
  return FileLock::HolderNote(JobLockPath(job));
}

std::filesystem::path DataFolder::JobLockPath(JobId job) const {
  return path_ / kLockFolder / fmt::format("job-{}", job);
}

}  // namespace leitai
