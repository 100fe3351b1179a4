#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/system/archive.h"
#include "job/versions/git_source.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// Where the files that go with a job are on this machine, by their hashes. Archives last as long as
// this object. Asking for the same thing twice gives the same answer, even if it has changed in
// between.
class ProgramSources {
 public:
  // Gives the programs of stored jobs that have this version id.
  using VersionLookup = std::function<absl::StatusOr<std::vector<v1::Program>>(const std::string&)>;
  // Absolute paths that are left out of an archive.
  using LeftOut = std::set<std::filesystem::path>;

  explicit ProgramSources(VersionLookup lookup = {}) : lookup_(std::move(lookup)) {}

  // From now on only stored versions and books can be named, and nothing of this machine's.
  void KeepToStored() { keeps_to_stored_ = true; }
  absl::Status CheckMayReadHere() const;

  // A stored job's book, which stands in for the file that it was read from.
  struct StoredBook {
    v1::Book origin;
    std::filesystem::path file;
  };
  absl::Status AddBook(const std::filesystem::path& path, v1::Book origin, std::string_view text);
  // Null if there is none.
  const StoredBook* BookAt(const std::filesystem::path& path) const;

  // A URL is cloned once.
  absl::StatusOr<const GitRepository*> Repository(const std::string& source);

  // Gives the file the hash of what is at its path.
  absl::Status Pin(v1::PinnedFile& file);

  // Gives a bundle with its hash, and its files if they are few.
  absl::StatusOr<v1::Bundle> PackFolder(const std::filesystem::path& folder,
                                        const LeftOut& left_out);

  // Gives a bundle with its hash, and all that says where it came from.
  absl::StatusOr<v1::Bundle> PackRef(const std::string& repository, const std::string& ref,
                                     const LeftOut& left_out);

  absl::StatusOr<std::vector<v1::Program>> StoredPrograms(const std::string& version) const {
    return lookup_ ? lookup_(version) : std::vector<v1::Program>();
  }

  // Empty for a file that is only at the coordinator.
  std::filesystem::path PathOf(const std::string& sha256) const;
  void SetPath(const std::string& sha256, std::filesystem::path path) {
    paths_[sha256] = std::move(path);
  }

  const std::vector<v1::Remark>& warnings() const { return warnings_; }

 private:
  // Gives the archive's hash.
  absl::StatusOr<std::string> Pack(const std::filesystem::path& folder, const PathFilter& wanted);
  absl::StatusOr<v1::Bundle> PackCommit(const GitRepository& git, const std::string& repository,
                                        const std::string& ref, const LeftOut& left_out);
  absl::StatusOr<v1::Bundle> PackWorktree(const GitRepository& git, const LeftOut& left_out);
  // A new path in a temporary folder.
  absl::StatusOr<std::filesystem::path> NewPath();

  VersionLookup lookup_;
  bool keeps_to_stored_ = false;
  std::map<std::filesystem::path, StoredBook> books_;
  std::map<std::string, std::filesystem::path> paths_;
  std::map<std::filesystem::path, std::string> hashes_;
  std::map<std::string, GitRepository> repositories_;
  // By folder or repository, by ref, and by what is left out. A folder has no ref.
  std::map<std::tuple<std::string, std::string, LeftOut>, v1::Bundle> bundles_;
  std::vector<v1::Remark> warnings_;
  std::unique_ptr<TemporaryFolder> scratch_;
  int scratch_paths_ = 0;
};

}  // namespace leitai
