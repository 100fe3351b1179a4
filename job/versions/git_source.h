#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// The ref that stands for the working tree as it is now.
inline constexpr std::string_view kWorktreeRef = "WORKTREE";

// Whether `git=` names something to clone, and not a folder.
bool IsGitUrl(std::string_view text);

// Whether git tracks each path.
using WorktreeListing = std::map<std::filesystem::path, bool>;

// Reads a repository through the `git` program, and changes nothing in it.
class GitRepository {
 public:
  // A URL is cloned into `scratch`. Its password is put on no command line, and in no file or
  // error.
  static absl::StatusOr<GitRepository> Open(const std::string& source,
                                            const std::filesystem::path& scratch);

  absl::StatusOr<std::string> Resolve(const std::string& ref) const;
  // As Resolve, for a branch or HEAD of a repository that need not be cloned.
  static absl::StatusOr<std::string> TipOf(const std::string& source, const std::string& branch);
  // The commits that lead from `first` to `last` along first parents, without `first`, oldest first
  // and with their subjects and tags. Of more than `most`, the newest are given.
  absl::StatusOr<std::vector<v1::Commit>> Log(const std::string& first, const std::string& last,
                                              int most) const;
  absl::StatusOr<v1::Commit> Describe(const std::string& commit) const;

  // The top of the working tree.
  const std::filesystem::path& top() const { return path_; }

  // The working tree's files that are tracked, or are neither ignored nor secret, those of its
  // submodules too. A submodule that is not checked out is there as its folder.
  absl::StatusOr<WorktreeListing> WorktreePaths() const;

  // Whether this commit is the one that is checked out, with edits to its files.
  bool HasEditsOn(const std::string& commit) const;

  // Writes the commit's files, and those of its submodules, into a new folder.
  absl::Status CheckOut(const std::string& commit, const std::filesystem::path& folder) const;

 private:
  GitRepository(std::filesystem::path path, bool is_clone, std::vector<std::string> login = {})
      : path_(std::move(path)), is_clone_(is_clone), login_(std::move(login)) {}

  std::filesystem::path path_;
  bool is_clone_;
  // The variables with which git logs in to a clone's host.
  std::vector<std::string> login_;
};

}  // namespace leitai
