#include "coordinator/store/backup.h"

#include <fcntl.h>
#include <unistd.h>

#include <absl/cleanup/cleanup.h>

#include "coordinator/store/data_folder.h"
#include "proto/wire/program_files.h"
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
  RETURN_IF_ERROR(At("cannot copy the database to " + target.string(),
                     database.Run("VACUUM INTO ?", {(draft / kDatabaseFile).string()})));
  ASSIGN_OR_RETURN(Database copy, Database::Open(draft / kDatabaseFile));
  ASSIGN_OR_RETURN(const int64_t jobs,
                   At("no backup was made of " + source.string(),
                      CompleteCopy(folder, std::move(copy), ContentStore(draft / kFilesFolder))));
  for (const std::string_view file : {kAdminTokenFile, kWorkerTokenFile}) {
    ASSIGN_OR_RETURN(const std::string token, ReadToken(source / file));
    RETURN_IF_ERROR(CreatePrivateFileOnce(draft / file, token + "\n"));
  }
  const Descriptor disk(open(draft.c_str(), O_RDONLY | O_CLOEXEC));
  if (syncfs(disk.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0 ||
      syncfs(disk.get()) != 0)
    return Broken("cannot write {}: {}", target.string(), ErrnoText());
  return jobs;
}

}  // namespace leitai
