#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/confinement.h"
#include "base/file_lock.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Where a job's program is on this machine.
struct Installation {
  std::filesystem::path program;
  std::filesystem::path folder;
  // The copies that it consists of.
  std::vector<std::filesystem::path> copies;
  // In the order of the program's `files`.
  std::vector<std::filesystem::path> files;
  // It is where its author keeps it, and so may change at any moment.
  bool is_original = false;
  // While these are held, the copies stay.
  std::vector<std::shared_ptr<FileLock>> holds;
};

// Thread-safe.
class Installer {
 public:
  virtual ~Installer() = default;

  // Gives the very version that the job pins. The first call may download and build it, and fails
  // with Cancelled soon after `stop` is set.
  virtual absl::StatusOr<Installation> Install(const v1::Program& program, bool may_use_original,
                                               const std::atomic<bool>* stop) = 0;

  // What its programs are built and run with.
  virtual const Confinement& confinement() const = 0;
};

// The first of the program and its files that is not at its own path as the job pins it; null if
// there is none. Files that have an option are passed over, since those are always copies.
const v1::PinnedFile* ChangedOriginal(const v1::Program& program);

// An argument, variable or setting, in which PATH or NAME=PATH leads to the installed file if PATH
// is that of one of the program's files, or of something in its folder.
std::string Redirected(std::string_view text, const v1::Program& program,
                       const Installation& installation);

}  // namespace leitai
