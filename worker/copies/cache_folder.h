// A folder of trees of files, which several workers may share. Each tree is named by what it holds,
// is made once, and is checked whenever it is used.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/file_lock.h"

namespace leitai {

inline constexpr uint64_t kDefaultCacheBytes = uint64_t{10} << 30;

// One file, folder or symbolic link of a tree, as it was when the tree was made.
struct CachedFile {
  std::filesystem::path name;
  std::filesystem::file_type type = std::filesystem::file_type::none;
  // A file's size and time.
  std::string stamp;
  // A file's SHA-256, or a link's target.
  std::string content;
};

// A tree, which stays as it is while this object lives.
struct CacheEntry {
  std::filesystem::path folder;
  // Each folder comes before what is in it.
  std::vector<CachedFile> files;
  FileLock lock;
};

// Keeps trees from being evicted, by their identities.
using CacheHolds = std::map<std::string, std::shared_ptr<FileLock>>;

// A file's size and time, which change when it is written. Empty if it is not a regular file.
std::string StampOf(const std::filesystem::path& path);

// Thread-safe.
class CacheFolder {
 public:
  using Filler = std::function<absl::Status(const std::filesystem::path& folder)>;

  CacheFolder(std::filesystem::path folder, uint64_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  // Gives the tree with this identity, which `fill` makes if it is missing or damaged. Its files
  // are checked by their stamps. With `holds`, a tree that is new to them is checked by its hashes
  // too, and is added.
  absl::StatusOr<CacheEntry> Obtain(const std::string& identity, const Filler& fill,
                                    CacheHolds* holds, const std::atomic<bool>* stop);

  // If trees were added, removes those that have been idle longest until the rest fit the limit.
  void Evict();

  // A folder for this object's own use, on the same disk as the trees. It goes when the object
  // does, or when a later object finds that its process has died.
  absl::StatusOr<std::filesystem::path> PrivateFolder();

 private:
  // The folder, once it exists and is closed to other users.
  absl::StatusOr<std::filesystem::path> UsableFolder();

  const std::filesystem::path folder_;
  const uint64_t max_bytes_;
  std::atomic<bool> has_grown_ = false;
  std::atomic<bool> is_private_ = false;
  Mutex mutex_;
  std::optional<FileLock> private_lock_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<TemporaryFolder> private_folder_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leitai
