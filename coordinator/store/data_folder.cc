#include "coordinator/store/data_folder.h"

#include <thread>

#include "base/system/machine.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "coordinator/store/old_passwords.h"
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
      if (mode == FileLock::Mode::kShared) continue;
      RETURN_IF_ERROR(ForgetStoredPasswords(database));
      RETURN_IF_ERROR(Migrate(database));
    }
  }
  return Broken(
      "{}: its database must be migrated, but another Leitai is using it; stop that first",
      folder.string());
}

// SQLite's write-ahead log needs shared memory, so two machines that used the folder at once over a
// network file system would damage the database. Gives a lock that this machine's processes share.
absl::StatusOr<FileLock> KeepToThisMachine(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kLockFolder / "machine";
  RETURN_IF_ERROR(CreatePrivateFileOnce(path, ""));
  // Containers on one kernel share its memory, and have the same id.
  const std::string boot = ReadFile("/proc/sys/kernel/random/boot_id", kKibibyte).value_or("\n");
  std::string note;
  for (const TimePoint deadline = Now() + 2s; Now() < deadline; std::this_thread::sleep_for(5ms)) {
    ASSIGN_OR_RETURN(std::optional<FileLock> lock,
                     FileLock::Acquire(path, FileLock::Mode::kExclusive));
    if (lock) {
      RETURN_IF_ERROR(lock->SetNote(boot + HostName()));
      lock->Share();
      return *std::move(lock);
    }
    ASSIGN_OR_RETURN(lock, FileLock::Acquire(path, FileLock::Mode::kShared, 30s));
    ASSIGN_OR_RETURN(note, ReadFile(path, kKibibyte));
    if (lock && note.starts_with(boot)) return *std::move(lock);
  }
  return Broken(
      "{} is in use on the machine {}, and a data folder serves one machine at a time; use another "
      "--data here, or a coordinator there",
      folder.string(), Quoted(note.substr(note.find('\n') + 1)));
}

bool IsDataEntry(std::string_view name) {
  return name.starts_with(kDatabaseFile) || name.starts_with(kAdminTokenFile) ||
         name.starts_with(kWorkerTokenFile) || name.starts_with(kCertificateFile) ||
         name.starts_with(kCertificateKeyFile) || name == kFilesFolder || name == kLockFolder ||
         name == kLocalCacheFolder;
}

}  // namespace

absl::StatusOr<DataFolder> DataFolder::Open(const std::filesystem::path& path) {
  for (const std::string_view folder : {kLockFolder, kFilesFolder})
    RETURN_IF_ERROR(CreateFolders(path / folder));
  // SQLite gives its other files the database's mode.
  RETURN_IF_ERROR(CreatePrivateFileOnce(path / kDatabaseFile, ""));
  RETURN_IF_ERROR(MakeEntriesPrivate(path, IsDataEntry));
  ASSIGN_OR_RETURN(FileLock machine, KeepToThisMachine(path));
  ASSIGN_OR_RETURN(FileLock use, PrepareDatabase(path));
  DataFolder folder(path, std::move(machine), std::move(use));
  ASSIGN_OR_RETURN(folder.job_locks_, JobLocks::Open(path / kLockFolder / "jobs"));
  RETURN_IF_ERROR(folder.PrepareSecrets());
  return folder;
}

absl::Status DataFolder::PrepareSecrets() {
  RETURN_IF_ERROR(Certificate::CreateOnce(path_ / kCertificateFile, path_ / kCertificateKeyFile));
  ASSIGN_OR_RETURN(const std::string pem, ReadCertificates(path_ / kCertificateFile));
  fingerprint_ = CertificateFingerprint(pem);
  for (const std::string_view name : {kAdminTokenFile, kWorkerTokenFile}) {
    const std::filesystem::path file = path_ / name;
    RETURN_IF_ERROR(
        CreatePrivateFileOnce(file, TokenParts{SecretText(), fingerprint_}.Text() + "\n"));
    // A token that is older than the certificate keeps its secret, so copies of it still serve.
    TokenParts token = TokenParts::Of(ReadToken(file).value_or(""));
    std::error_code ignored;
    if (!token.secret.empty() && std::exchange(token.fingerprint, fingerprint_) != fingerprint_ &&
        !std::filesystem::is_symlink(file, ignored)) {
      ReplacePrivateFile(file, token.Text() + "\n").IgnoreError();
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Certificate> DataFolder::ReadCertificate() const {
  return Certificate::Read(path_ / kCertificateFile, path_ / kCertificateKeyFile);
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
  ASSIGN_OR_RETURN(
      std::optional<FileLock> lock,
      FileLock::Acquire(path_ / kLockFolder / kCoordinatorLock, FileLock::Mode::kExclusive));
  if (!lock) return Broken("{} is in use by another coordinator", path_.string());
  RETURN_IF_ERROR(lock->SetNote(address));
  return *std::move(lock);
}

}  // namespace leitai
