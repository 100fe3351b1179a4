#include "coordinator/store/backup.h"

#include <fcntl.h>
#include <unistd.h>

#include <absl/cleanup/cleanup.h>

#include "coordinator/store/data_folder.h"
#include "job/spec/program_files.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

// Reads every stored game against its checksum, and copies the files that the jobs name.
absl::StatusOr<int64_t> CompleteCopy(const DataFolder& source, Database database,
                                     const ContentStore& files) {
  RETURN_IF_ERROR(database.RunScript("PRAGMA journal_mode = WAL"));
  Store store(std::move(database));
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, store.JobIds());
  for (const JobId id : ids) {
    ASSIGN_OR_RETURN(const StoredJob job, store.FindJob(id));
    RETURN_IF_ERROR(store.VisitAttempts(id, 0, [](const v1::StoredUnit&) { return true; }));
    for (const std::string& hash : TravellingFiles(job.spec)) {
      if (files.Has(hash)) continue;
      RETURN_IF_ERROR(
          files.Add(hash, [&](const ChunkSink& sink) { return source.files().Read(hash, sink); }));
    }
  }
  return std::ssize(ids);
}

}  // namespace

absl::StatusOr<int64_t> BackUp(const std::filesystem::path& source,
                               const std::filesystem::path& target) {
  std::error_code error;
  if (!std::filesystem::exists(source / kDatabaseFile, error))
    return BadInput("there are no jobs in {}", source.string());
  if (std::filesystem::exists(target, error))
    return BadInput("{} exists; a backup goes into a new folder", target.string());
  ASSIGN_OR_RETURN(const DataFolder folder, DataFolder::Open(source));
  RETURN_IF_ERROR(CreateFolders(target.parent_path()));
  std::string draft_name = target.string() + ".part-XXXXXX";
  if (mkdtemp(draft_name.data()) == nullptr)
    return BadInput("cannot create {}: {}", target.string(), ErrnoText());
  const std::filesystem::path draft = draft_name;
  const absl::Cleanup remove_draft = [&] { std::filesystem::remove_all(draft, error); };

  ASSIGN_OR_RETURN(Database database, folder.OpenDatabase());
  const std::string place = "no backup was made";
  RETURN_IF_ERROR(At(place, database.CopyTo(draft / kDatabaseFile)));
  ASSIGN_OR_RETURN(Database copy, At(place, Database::Open(draft / kDatabaseFile)));
  absl::StatusOr<int64_t> jobs =
      CompleteCopy(folder, std::move(copy), ContentStore(draft / kFilesFolder));
  // Damage is found in the copy, and comes from the source.
  const bool is_damaged = MessageOf(jobs.status()).find("damaged") != std::string::npos;
  RETURN_IF_ERROR(At(is_damaged ? place + " of " + source.string() : place, jobs.status()));
  for (const std::string_view file :
       {kAdminTokenFile, kWorkerTokenFile, kCertificateFile, kCertificateKeyFile}) {
    ASSIGN_OR_RETURN(const std::string secret, At(place, ReadFile(source / file, kMebibyte)));
    RETURN_IF_ERROR(At(place, CreatePrivateFileOnce(draft / file, secret)));
  }
  const Descriptor disk(open(draft.c_str(), O_RDONLY | O_CLOEXEC));
  if (syncfs(disk.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0 ||
      syncfs(disk.get()) != 0)
    return Broken("cannot write {}: {}", target.string(), ErrnoText());
  return jobs;
}

}  // namespace leitai
