// Landlock lets a process give up, without privileges, all files but those that rules name. It can
// then neither trace a process that is outside the rules, nor read its memory or its environment.
#pragma once

#include <filesystem>
#include <memory>

#include "base/files.h"

namespace leitai {

// Fails with the cause if this kernel has no Landlock.
absl::Status CheckLandlock();

enum class FileAccess : uint8_t {
  // Listing folders.
  kList,
  // That, and reading and running files.
  kRead,
  // That, and making, changing and removing them.
  kWrite,
};

class FileRules {
 public:
  static absl::StatusOr<FileRules> Create();

  // Allows this for a file, or for all below a folder. Does nothing if there is none.
  absl::Status Allow(const std::filesystem::path& path, FileAccess access);

  const std::shared_ptr<Descriptor>& descriptor() const { return descriptor_; }

 private:
  FileRules(Descriptor descriptor, uint64_t handled)
      : descriptor_(std::make_shared<Descriptor>(std::move(descriptor))), handled_(handled) {}

  std::shared_ptr<Descriptor> descriptor_;
  // The rights that this kernel can withhold.
  uint64_t handled_;
};

// Puts this process and all that it starts under the rules, and drops the capabilities with which
// root could get round them. It makes only system calls, and sets errno if it returns false.
bool EnforceFileRules(int descriptor);

}  // namespace leitai
