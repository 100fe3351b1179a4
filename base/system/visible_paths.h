#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/system/landlock.h"

namespace leitai {

// The folder that a command's libraries may be in: /opt/python for /opt/python/bin/python3. It is
// the command itself if that folder would hold the user's home.
std::filesystem::path InstallationOf(const std::filesystem::path& command);

// What a program that Landlock confines may use of the machine's files: the system's, those of the
// user's compilers and interpreters, and none that is secret. Immutable.
class VisiblePaths {
 public:
  // `secrets` and `provided` are files or folders. `variables` are NAME=VALUE, and may name the
  // folders of tools.
  VisiblePaths(const std::vector<std::filesystem::path>& secrets,
               const std::vector<std::filesystem::path>& provided,
               const std::vector<std::string>& variables);

  // Whether the path is within one of the secrets or any data folder, or is named like a token.
  bool IsSecret(const std::filesystem::path& path) const;

  // The rules for a program that also reads `needed`, and has the folders `own` to itself.
  absl::StatusOr<FileRules> RulesFor(const std::vector<std::filesystem::path>& needed,
                                     const std::vector<std::filesystem::path>& own) const;

 private:
  using Grants = std::vector<std::pair<std::filesystem::path, FileAccess>>;

  // Landlock has no exceptions, so a folder that holds a secret is granted entry by entry. With
  // `search`, it also looks among the entries for secrets that it was not told of.
  void Grant(const std::filesystem::path& path, FileAccess access, bool search,
             Grants& grants) const;

  std::vector<std::filesystem::path> secrets_;
  Grants grants_;
};

}  // namespace leitai
