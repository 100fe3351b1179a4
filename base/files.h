#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"

namespace leitai {

inline constexpr size_t kKibibyte = 1024;
inline constexpr size_t kMebibyte = 1024 * kKibibyte;

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { Close(); }

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }
  void Close();

 private:
  int fd_ = -1;
};

using ChunkSink = std::function<absl::Status(std::string_view)>;

// Hands a file to `consume` piece by piece, until it ends or `consume` fails. Errors name the file.
absl::Status ReadChunks(const std::filesystem::path& path, const ChunkSink& consume);

// A file larger than `most_bytes` is refused. Pipes work too.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t most_bytes);

// The readings of a text file, as DecodeText gives them.
absl::StatusOr<std::vector<std::string>> ReadTextFile(const std::filesystem::path& path,
                                                      size_t most_bytes);

// Blocks until all is written.
absl::Status WriteAll(int fd, std::string_view bytes);

// Makes a file that only its owner can read, unless it exists. Others never see it half written.
absl::Status CreatePrivateFileOnce(const std::filesystem::path& path, std::string_view content);

absl::Status CreateFolders(const std::filesystem::path& path);

// Expands a leading "~" and makes the path absolute, against `folder` or else the working folder.
std::filesystem::path ResolvePath(std::string_view path, const std::filesystem::path& folder = {});

// Whether a path is relative and has no "..".
bool StaysInside(const std::filesystem::path& path);

// A new folder that is removed, with all in it, when the object ends.
class TemporaryFolder {
 public:
  static absl::StatusOr<std::unique_ptr<TemporaryFolder>> Create();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

// Leitai's folder under an XDG base: ("XDG_CACHE_HOME", ".cache").
std::filesystem::path UserFolder(const std::string& variable, std::string_view under_home);

// The first executable of this name on $PATH or in `also`; empty if there is none.
std::filesystem::path FindOnPath(std::string_view name, std::string_view also = "");

// An environment variable's value; empty if it is not set.
std::string EnvironmentValue(const std::string& name);

}  // namespace leitai
