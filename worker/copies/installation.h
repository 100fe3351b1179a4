#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "base/system/confinement.h"
#include "leitai/v1/job.pb.h"
#include "worker/copies/path_guard.h"

namespace leitai {

// What one engine may use of its worker's memory. 0 is no limit.
struct MemoryShare {
  // What all of its processes may hold.
  uint64_t resident_bytes = 0;
  // What each may allocate, which also stops one that grows faster than it can be measured.
  uint64_t allocated_bytes = 0;
};

// A checked copy of a program, for one process alone. It must outlive that process.
class Installation {
 public:
  Installation(v1::Program program, CopyFolder copy, PathGuard::Terms terms,
               Confinement confinement)
      : program_(std::move(program)),
        copy_(std::move(copy)),
        wine_(terms.wine),
        guard_(copy_, std::move(terms)),
        confinement_(std::move(confinement)) {}

  // How to start the process. Fails with FailedPrecondition if this machine cannot.
  absl::StatusOr<ProcessOptions> StartOptions(MemoryShare memory = {});

  // An argument, variable or setting, in which PATH or NAME=PATH leads to the copy if that has such
  // a file.
  std::string Redirected(std::string_view text) const;

  // The program's words, with the sender's paths in place of the copy's, and without the values of
  // its variables.
  std::string ForReport(std::string_view text) const;

  // As `build_sha256` in a profile, from what the process has used so far.
  std::string BuildHash() const;

  // Set for a Windows program.
  const std::optional<WinePrefix>& wine() const { return wine_; }
  const CopyFolder& copy() const { return copy_; }
  const PathGuard& guard() const { return guard_; }

 private:
  std::vector<std::string> Arguments(MemoryShare memory) const;
  std::vector<std::string> Environment() const;
  // The files and folders of the machine's that it is to see. `launcher` starts it, if anything
  // does.
  absl::StatusOr<std::vector<std::filesystem::path>> NeededPaths(
      const std::filesystem::path& launcher) const;

  const v1::Program program_;
  const CopyFolder copy_;
  const std::optional<WinePrefix> wine_;
  PathGuard guard_;
  const Confinement confinement_;
};

// Thread-safe.
class Installer {
 public:
  virtual ~Installer() = default;

  // Makes a new copy of the version. The first call may download and build it, and fails with
  // Cancelled soon after `stop` is set.
  virtual absl::StatusOr<std::unique_ptr<Installation>> Install(const v1::Program& program,
                                                                const std::atomic<bool>* stop) = 0;
};

}  // namespace leitai
