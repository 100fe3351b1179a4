// Finds the files that a program reads. The program runs in a copy that has only what was named,
// and each file that it asks for is taken from this machine at that moment. So the user's files are
// read once, and are never run or changed where they lie.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "worker/copies/program_cache.h"

namespace leitai {

// Fails, with the way out, if a file is too large to travel. The error is worded to follow the
// engine's name.
absl::Status CheckMayTravel(const std::filesystem::path& file);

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

  // These need mutex_.
  // Whether a confined program must not have the file, which may be a secret of this machine's.
  bool IsWithheld(const Request& request) const;
  absl::Status Bring(const CopyFolder& copy, const Request& request);
  absl::Status AddLink(const CopyFolder& copy, const std::filesystem::path& path,
                       const std::filesystem::path& target, bool leaves_copy);
  // Gives the file's path in the cache.
  absl::StatusOr<std::filesystem::path> Take(const std::filesystem::path& path);
  // Gives a folder that is being listed an empty stand-in for each entry that the copy lacks.
  void AddStandIns(const CopyFolder& copy, const std::filesystem::path& folder);
  // Notes the symbolic links on the way to a path, and gives where it leads.
  std::filesystem::path NoteLinks(const std::filesystem::path& path);
  void AddEnvironment(v1::FoundFiles& found) const;

  const v1::Program program_;
  ProgramCache& cache_;
  mutable std::mutex mutex_;
  // The rest are guarded by mutex_.
  CacheHolds& holds_;
  std::filesystem::path bundle_folder_;
  // Their hashes, by their paths.
  std::map<std::filesystem::path, std::string> files_;
  std::map<std::filesystem::path, v1::Link> links_;
  std::set<std::filesystem::path> folders_;
  std::set<std::filesystem::path> outside_;
  std::set<std::filesystem::path> outputs_;
  // What the program has named by an absolute path.
  std::set<std::filesystem::path> absolute_;
  // By their paths in the copies.
  std::set<std::filesystem::path> stand_ins_;
  absl::Status refusal_;
  Duration time_taken_{};
};

}  // namespace leitai
