#include "coordinator/store/data_folder.h"

#include "base/sha256.h"
#include "coordinator/store/schema.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

constexpr std::string_view kLockFolder = "locks";
constexpr std::string_view kCoordinatorLock = "coordinator";

// Gives the shared lock on a database of today's format.
absl::StatusOr<FileLock> PrepareDatabase(const std::filesystem::path& folder) {
  const std::filesystem::path lock = folder / kLockFolder / "database";
  // Another process may migrate between our two locks, so each round looks again.
  for (const TimePoint deadline = Now() + 30s; Now() < deadline;) {
    for (const FileLock::Mode mode : {FileLock::Mode::kShared, FileLock::Mode::kExclusive}) {
      ASSIGN_OR_RETURN(std::optional<FileLock> held, FileLock::Acquire(lock, mode, 50ms));
      if (!held) break;
      ASSIGN_OR_RETURN(Database database, Database::Open(folder / kDatabaseFile));
      ASSIGN_OR_RETURN(const bool outdated, NeedsMigration(database));
      if (mode == FileLock::Mode::kShared && !outdated) return *std::move(held);
      if (mode == FileLock::Mode::kExclusive) RETURN_IF_ERROR(Migrate(database));
    }
  }
  return Broken(
      "{}: its database must be migrated, but another Leitai is using it; stop that first",
      folder.string());
}

absl::StatusOr<std::optional<FileLock>> LockAs(const std::filesystem::path& path,
                                               std::string_view address) {
  ASSIGN_OR_RETURN(std::optional<FileLock> lock,
                   FileLock::Acquire(path, FileLock::Mode::kExclusive));
  if (lock) RETURN_IF_ERROR(lock->SetNote(address));
  return lock;
}

}  // namespace

absl::StatusOr<DataFolder> DataFolder::Open(const std::filesystem::path& path) {
  RETURN_IF_ERROR(CreateFolders(path / kLockFolder));
  ASSIGN_OR_RETURN(FileLock use, PrepareDatabase(path));
  for (const std::string_view file : {kAdminTokenFile, kWorkerTokenFile}) {
    RETURN_IF_ERROR(CreatePrivateFileOnce(path / file, SecretText() + "\n"));
  }
  return DataFolder(path, std::move(use));
}

std::optional<std::string> DataFolder::CoordinatorOf(const std::filesystem::path& path) {
  return FileLock::HolderNote(path / kLockFolder / kCoordinatorLock);
}

absl::StatusOr<std::string> DataFolder::AdminToken() const {
  return ReadToken(path_ / kAdminTokenFile);
}

absl::StatusOr<Database> DataFolder::OpenDatabase() const {
  return Database::Open(path_ / kDatabaseFile);
}

absl::StatusOr<Store> DataFolder::Connect() const {
  ASSIGN_OR_RETURN(Database database, OpenDatabase());
  return Store(std::move(database));
}

absl::StatusOr<FileLock> DataFolder::LockAsCoordinator(std::string_view address) const {
  ASSIGN_OR_RETURN(std::optional<FileLock> lock,
                   LockAs(path_ / kLockFolder / kCoordinatorLock, address));
  if (!lock) return Broken("{} is in use by another coordinator", path_.string());
  return *std::move(lock);
}

absl::StatusOr<std::optional<FileLock>> DataFolder::LockJob(JobId job,
                                                            std::string_view address) const {
  return LockAs(JobLockPath(job), address);
}

std::optional<std::string> DataFolder::OwnerOf(JobId job) const {
  return FileLock::HolderNote(JobLockPath(job));
}

std::filesystem::path DataFolder::JobLockPath(JobId job) const {
  return path_ / kLockFolder / fmt::format("job-{}", job);
}

}  // namespace leitai
