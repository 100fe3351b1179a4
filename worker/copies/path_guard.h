// Keeps one process to its version. It hears of each path that the process uses, and leads those
// that name the version's files to the copy, however they are written. Reading a file that is
// neither the version's nor the machine's own is a fault, since other machines would play
// otherwise.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "base/system/path_tracer.h"
#include "worker/copies/copy_folder.h"
#include "worker/copies/machine_paths.h"
#include "worker/copies/wine.h"

namespace leitai {

// The interpreter that a script names in its first line; empty if the file is no script.
std::filesystem::path InterpreterOf(const std::filesystem::path& file);

// What stands for a path in the list of a program's unused files.
uint64_t UnusedFileKey(const std::filesystem::path& path);

// Adds files to a copy as its process asks for them. It is called on tracers' threads.
class FileSupplier {
 public:
  struct Request {
    // One part of the path that the process gave, with all before it.
    const std::filesystem::path& step;
    bool last;
    PathUse use;
    // The process named the original, and not the copy.
    bool absolute;
    // It is in the program's own folder.
    bool own;
  };

  virtual ~FileSupplier() = default;
  virtual absl::Status Supply(const CopyFolder& copy, const Request& request) = 0;

  // Hears that the process writes a file outside its copy, such as a log.
  virtual void NoteOutput(const std::filesystem::path& path) = 0;
};

// Thread-safe.
class PathGuard {
 public:
  struct Terms {
    MachinePaths machine;
    // The sorted keys of the files that lay near the program and are not in its version.
    std::vector<uint64_t> unused;
    // The program's files were looked for on machines like this one, so any file here that the copy
    // lacks counts as unused.
    bool unused_are_here = false;
    // The process is started through bubblewrap, and sees none of this machine's other files.
    bool sandboxed = false;
    // Landlock would refuse it this machine's other files, so each such path leads to the copy.
    bool confined = false;
    // Where the program was built, which it may remember, and the same tree in the copy.
    std::filesystem::path build_folder;
    std::filesystem::path source_folder;
    FileSupplier* supplier = nullptr;
    // Set for a Windows program.
    std::optional<WinePrefix> wine;
  };

  PathGuard(const CopyFolder& copy, Terms terms) : copy_(copy), terms_(std::move(terms)) {}

  // A PathHandler.
  std::filesystem::path Handle(const std::filesystem::path& given, PathUse use);

  // The first fault, worded to follow the engine's name. After one, no move of the process counts.
  // NotFound means that it needed a file that its version lacks.
  absl::Status fault() const;

  // Whether a file that the process has read or looked for is now otherwise. Its next game would
  // then not be played by the version.
  bool HasChangedFiles() const;

  // The files that the process has read or looked for in its copy, by their original paths. Nothing
  // if there were too many to remember.
  std::optional<std::set<std::filesystem::path>> UsedFiles() const;

 private:
  // Each returns the path to use in place of the one given, or an empty one.
  std::filesystem::path HandleInside(const std::filesystem::path& original, PathUse use)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::filesystem::path HandleOutside(const std::filesystem::path& path, PathUse use)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::filesystem::path HandleConfined(const std::filesystem::path& path, PathUse use)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // Resolves the path in the copy, which the supplier may add to on the way.
  std::filesystem::path Reach(const std::filesystem::path& original, PathUse use, bool absolute)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // For a call that goes to the copy, at a path that Reach gave.
  void Admit(const std::filesystem::path& place, PathUse use) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool IsUnused(const std::filesystem::path& place) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void NoteRun(const std::filesystem::path& command) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Fail(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const CopyFolder& copy_;
  std::atomic<bool> has_fault_ = false;
  mutable Mutex mutex_;
  Terms terms_ ABSL_GUARDED_BY(mutex_);
  absl::Status fault_ ABSL_GUARDED_BY(mutex_);
  int commands_run_ ABSL_GUARDED_BY(mutex_) = 0;
  // The stamps of the copy's files as the process first saw them; empty for those that were
  // missing.
  std::map<std::filesystem::path, std::string> seen_ ABSL_GUARDED_BY(mutex_);
  std::set<std::filesystem::path> written_ ABSL_GUARDED_BY(mutex_);
  // Files outside the copy that were missing when it tried to read them, or looked for them in
  // its own folder.
  std::set<std::filesystem::path> missed_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leitai
