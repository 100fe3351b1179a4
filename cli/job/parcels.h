#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "cli/job/git_source.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// The files that go with a job, by their hashes. Archives last as long as this object. Asking for
// the same thing twice gives the same answer, even if it has changed in between.
class Parcels {
 public:
  absl::Status Pin(const std::string& path, v1::PinnedFile& file);

  // Gives the archive's hash.
  absl::StatusOr<std::string> PackTree(const std::filesystem::path& folder);

  // Gives a bundle with its hash, repository and commit.
  absl::StatusOr<v1::Bundle> PackCommit(const std::string& repository, const std::string& ref);

  const std::filesystem::path& PathOf(const std::string& sha256) const { return paths_.at(sha256); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  // A new path in a temporary folder.
  absl::StatusOr<std::filesystem::path> NewPath();

  std::map<std::string, std::filesystem::path> paths_;
  // Of files and of folders' archives.
  std::map<std::filesystem::path, std::string> hashes_;
  std::map<std::string, GitRepository> repositories_;
  // By repository and ref.
  std::map<std::pair<std::string, std::string>, v1::Bundle> commits_;
  std::vector<std::string> warnings_;
  std::unique_ptr<TemporaryFolder> scratch_;
  int scratch_paths_ = 0;
};

}  // namespace leitai
