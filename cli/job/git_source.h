#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"

namespace leitai {

// Whether `git=` names something to clone, and not a folder.
bool IsGitUrl(std::string_view text);

// Reads a repository through the `git` program, and changes nothing in it.
class GitRepository {
 public:
  // A URL is cloned into `scratch`.
  static absl::StatusOr<GitRepository> Open(const std::string& source,
                                            const std::filesystem::path& scratch);

  absl::StatusOr<std::string> Resolve(const std::string& ref) const;

  // Whether this commit is the one that is checked out, with edits to its files.
  bool HasEditsOn(const std::string& commit) const;

  // Writes the commit's files, and those of its submodules, into a new folder.
  absl::Status CheckOut(const std::string& commit, const std::filesystem::path& folder) const;

 private:
  GitRepository(std::filesystem::path path, bool is_clone)
      : path_(std::move(path)), is_clone_(is_clone) {}

  std::filesystem::path path_;
  bool is_clone_;
};

}  // namespace leitai
