#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/files.h"
#include "base/time.h"

namespace leitai {

// A lock on a file, which the operating system releases when the object or its process ends.
class FileLock {
 public:
  enum class Mode : uint8_t { kShared, kExclusive };

  // Creates the file if need be. Gives nothing if others still hold the lock after `patience`.
  static absl::StatusOr<std::optional<FileLock>> Acquire(const std::filesystem::path& path,
                                                         Mode mode, Duration patience = {});

  // The note of whoever holds the file exclusively, or nothing if no one does. A file that cannot
  // be looked at just now counts as held. Takes no lock.
  static std::optional<std::string> HolderNote(const std::filesystem::path& path);

  // Leaves a note for others, such as how to reach the holder.
  absl::Status SetNote(std::string_view note);

  // Makes an exclusive lock a shared one, with no moment in which it is not held.
  void Share();

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace leitai
