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

// Hands a file to `consume` piece by piece, until it ends or `consume` fails. Errors in reading
// name the file, and are a Shortage if they are no fault of the file's.
absl::Status ReadChunks(const std::filesystem::path& path, const ChunkSink& consume);

// A file larger than `most_bytes` is refused. Pipes work too.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t most_bytes);

// Blocks until all is written.
absl::Status WriteAll(int fd, std::string_view bytes);

// Makes a file that only its owner can read, unless it exists. Others never see it half written.
absl::Status CreatePrivateFileOnce(const std::filesystem::path& path, std::string_view content);

// The same, but it takes the place of any that exists.
absl::Status ReplacePrivateFile(const std::filesystem::path& path, std::string_view content);

absl::Status CreateFolders(const std::filesystem::path& path);

// Closes a file or folder to all but its owner. Does nothing if there is none.
absl::Status MakePrivate(const std::filesystem::path& path);

// Creates a folder if need be, and closes to other users the entries whose names `is_ours` takes.
// If there is no other entry, it closes the folder too: one that serves other ends is left open.
absl::Status MakeEntriesPrivate(const std::filesystem::path& folder,
                                const std::function<bool(std::string_view)>& is_ours);

// Expands a leading "~" and makes the path absolute, against `folder` or else the working folder.
std::filesystem::path ResolvePath(std::string_view path, const std::filesystem::path& folder = {});

// Whether a path is relative and has no "..".
bool StaysInside(const std::filesystem::path& path);

// Whether `path` is `folder` or lies below it, going by their text alone.
bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

// Gives the target of the symbolic link at `step`, or an empty path if there is none. `last` says
// that no part of the path is left.
using LinkReader =
    std::function<std::filesystem::path(const std::filesystem::path& step, bool last)>;

// Resolves an absolute path part by part, as the kernel does, but with the links that `read_link`
// gives, if any. The result has no "." or "..", and is empty if the links go round in a circle.
std::filesystem::path FollowLinks(const std::filesystem::path& path, const LinkReader& read_link);

// A new folder that is removed, with all in it, when the object ends.
class TemporaryFolder {
 public:
  // It is made in `parent`, or else where the system keeps such folders.
  static absl::StatusOr<std::unique_ptr<TemporaryFolder>> Create(
      const std::filesystem::path& parent = {});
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
