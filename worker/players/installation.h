#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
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

// Whether the program and its files are at their own paths, as the job pins them.
bool OriginalsAreIntact(const v1::Program& program);

}  // namespace leitai
