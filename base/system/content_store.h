#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/files.h"

namespace leitai {

// Hands a file's content to the sink, piece by piece.
using ChunkSource = std::function<absl::Status(const ChunkSink&)>;

// Writes a file that appears, on disk, only if all of it has this SHA-256.
absl::Status WriteCheckedFile(const std::filesystem::path& path, std::string_view sha256,
                              const ChunkSource& source);

// Files in a folder, named by their SHA-256. Safe for any number of threads and processes.
class ContentStore {
 public:
  explicit ContentStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  bool Has(std::string_view sha256) const;
  // For a file that it has.
  std::filesystem::path PathOf(std::string_view sha256) const { return folder_ / sha256; }
  absl::Status Add(std::string_view sha256, const ChunkSource& source) const;
  absl::Status Read(std::string_view sha256, const ChunkSink& sink) const;
  void Remove(std::string_view sha256) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace leitai
