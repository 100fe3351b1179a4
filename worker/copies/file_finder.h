// Finds the files that a program reads. The program runs in a copy that has only what was named,
// and each file that it asks for is taken from this machine at that moment. So the user's files are
// read once, and are never run or changed where they lie.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "base/mutex.h"
#include "base/status.h"
#include "base/time.h"
#include "leitai/v1/job.pb.h"
#include "worker/copies/cache_folder.h"
#include "worker/copies/copy_folder.h"
#include "worker/copies/installation.h"
#include "worker/copies/path_guard.h"
#include "worker/copies/program_cache.h"

namespace leitai {

// An installer for one program. Thread-safe.
class FileFinder final : public Installer, private FileSupplier {
 public:
  // Files go into the cache, and are held by `holds`. Both must outlive the finder.
  FileFinder(const v1::Program& program, ProgramCache& cache, CacheHolds& holds);

  // Gives a copy with all that has been found so far.
  absl::StatusOr<std::unique_ptr<Installation>> Install(const v1::Program& program,
                                                        const std::atomic<bool>* stop) override;

  // Takes the files that the engine's arguments, variables and settings name, since it may read
  // them later. Those that it was seen to write are left.
  absl::Status TakeMentioned(const v1::Engine& engine);

  // All that has been found, without the list of unused files.
  v1::FoundFiles Found() const;

  // The first file that was refused, worded to follow the engine's name.
  absl::Status refusal() const;

  // How long the program has been kept waiting for its files.
  Duration time_taken() const;

 private:
  absl::Status Supply(const CopyFolder& copy, const Request& request) override;
  void NoteOutput(const std::filesystem::path& path) override;

  // Whether a confined program must not have the file, which may be a secret of this machine's.
  bool IsWithheld(const Request& request) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Bring(const CopyFolder& copy, const Request& request)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status AddLink(const CopyFolder& copy, const std::filesystem::path& path,
                       const std::filesystem::path& target, bool leaves_copy)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Gives the file's path in the cache.
  absl::StatusOr<std::filesystem::path> Take(const std::filesystem::path& path)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Gives a folder that is being listed an empty stand-in for each entry that the copy lacks.
  void AddStandIns(const CopyFolder& copy, const std::filesystem::path& folder)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Notes the symbolic links on the way to a path, and gives where it leads.
  std::filesystem::path NoteLinks(const std::filesystem::path& path)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void AddEnvironment(v1::FoundFiles& found) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const v1::Program program_;
  ProgramCache& cache_;
  mutable Mutex mutex_;
  CacheHolds& holds_ ABSL_GUARDED_BY(mutex_);
  std::filesystem::path bundle_folder_ ABSL_GUARDED_BY(mutex_);
  // Their hashes, by their paths.
  std::map<std::filesystem::path, std::string> files_ ABSL_GUARDED_BY(mutex_);
  std::map<std::filesystem::path, v1::Link> links_ ABSL_GUARDED_BY(mutex_);
  std::set<std::filesystem::path> folders_ ABSL_GUARDED_BY(mutex_);
  std::set<std::filesystem::path> outside_ ABSL_GUARDED_BY(mutex_);
  std::set<std::filesystem::path> outputs_ ABSL_GUARDED_BY(mutex_);
  // What the program has named by an absolute path.
  std::set<std::filesystem::path> absolute_ ABSL_GUARDED_BY(mutex_);
  // By their paths in the copies.
  std::set<std::filesystem::path> stand_ins_ ABSL_GUARDED_BY(mutex_);
  absl::Status refusal_ ABSL_GUARDED_BY(mutex_);
  Duration time_taken_ ABSL_GUARDED_BY(mutex_){};
};

}  // namespace leitai
