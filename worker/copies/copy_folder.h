#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "base/files.h"

namespace leitai {

// The folder that holds one process's copy of a program. It stands for the root of the sender's
// machine, so that "../net" means in the copy what it did there. Methods take the sender's paths,
// and write nothing outside the folder, whatever links it holds. The folder goes with the object.
class CopyFolder {
 public:
  // Is called for each part of a path before that part is looked at.
  using StepVisitor = std::function<void(const std::filesystem::path& step, bool last)>;

  // With `shares_files`, files are hard links, and Unshare must come before any change to one.
  CopyFolder(std::unique_ptr<TemporaryFolder> folder, bool shares_files)
      : folder_(std::move(folder)), shares_files_(shares_files) {}

  const std::filesystem::path& root() const { return folder_->path(); }

  // Where the copy has this path.
  std::filesystem::path Inside(const std::filesystem::path& path) const;

  // The path with the copy's symbolic links followed; empty if one of them leaves the copy.
  std::filesystem::path Resolve(const std::filesystem::path& path,
                                const StepVisitor& visit = {}) const;

  absl::Status AddFolder(const std::filesystem::path& path) const;
  // Replaces any file that is there.
  absl::Status AddFile(const std::filesystem::path& path,
                       const std::filesystem::path& source) const;
  // Does nothing if the path is taken.
  absl::Status AddLink(const std::filesystem::path& path, const std::filesystem::path& target,
                       bool leaves_copy) const;

  // Makes the file this copy's own, so that a change to it reaches no other.
  absl::Status Unshare(const std::filesystem::path& path) const;

 private:
  std::unique_ptr<TemporaryFolder> folder_;
  bool shares_files_;
};

}  // namespace leitai
