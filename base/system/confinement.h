// What other people's programs are run with.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/system/process.h"
#include "base/system/visible_paths.h"

namespace leitai {

struct Confinement {
  // Finds bubblewrap, and fails with the cause if it does not work here.
  absl::Status UseSandbox();

  // Hides all but the system's files and `provided`, and the files and folders in `secrets` even
  // among those. Fails with the cause if the kernel cannot.
  absl::Status UseLandlock(const std::vector<std::filesystem::path>& secrets);

  // Whether a program is kept from this machine's files, in either of those ways.
  bool hides_files() const { return !sandbox.empty() || visible != nullptr; }

  // Makes `options` start its program so confined. Its environment is added to a clean one, from
  // which a name with no value is taken out. Where
  // files are hidden, it reads those of the machine that it has `needed`, which MayProvide must
  // allow, and writes only in the folders `own`.
  absl::StatusOr<ProcessOptions> Apply(ProcessOptions options,
                                       const std::vector<std::filesystem::path>& needed,
                                       const std::vector<std::filesystem::path>& own) const;

  // Whether a program so confined can be given this path of the machine's to read.
  bool MayProvide(const std::filesystem::path& path) const;

  // The variables in `passed_variables` that we have, as NAME=VALUE.
  std::vector<std::string> PassedEnvironment() const;

  // Variables of ours that it gets besides the usual few.
  std::vector<std::string> passed_variables;
  // What each of its processes may allocate; 0 for no limit.
  uint64_t memory_bytes = 0;
  // bubblewrap's path; empty for no sandbox.
  std::filesystem::path sandbox;
  // Null unless Landlock is used.
  std::shared_ptr<const VisiblePaths> visible;
  // What the operator lets it read, besides the system's own files.
  std::vector<std::filesystem::path> provided;
};

// Puts $NAME in the place of the values of these NAME=VALUE entries, which may be secrets. Paths
// and very short values stay.
std::string WithoutValues(std::string text, const std::vector<std::string>& variables);

}  // namespace leitai
