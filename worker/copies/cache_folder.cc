#include "worker/copies/cache_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <chrono>

#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "base/time.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// Another worker may be downloading the tree and building it.
constexpr Duration kLockPatience = std::chrono::minutes(70);
// Each hold takes a file descriptor. A tree without one is made again if it is evicted.
constexpr size_t kMaxHolds = 128;
constexpr size_t kTreeNameBytes = 32;
constexpr std::string_view kRunningFolder = "running";
constexpr size_t kMaxListingBytes = 256 * kMebibyte;

// The tree NAME has these beside it. NAME.lock is shared by its readers, and NAME.hold by the jobs
// that need it. NAME.files lists it. NAME.ready holds its size and the hash of that list, and was
// last touched when the tree was used.
fs::path Beside(const fs::path& tree, std::string_view ending) {
  return tree.string().append(ending);
}

void RemoveTree(const fs::path& tree) {
  std::error_code ignored;
  for (const char* ending : {".ready", ".files", ""}) fs::remove_all(Beside(tree, ending), ignored);
}

absl::Status WriteText(const fs::path& path, const std::string& text) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file.valid()) return Broken("cannot write {}: {}", path.string(), ErrnoText());
  return At(path.string(), WriteAll(file.get(), text));
}

// Nothing is synced, since a tree that does not match its list is made again.
absl::Status WriteListing(const fs::path& tree) {
  std::string listing;
  uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(tree, error); !error && entry != end(entry);
       entry.increment(error)) {
    const fs::file_type type = entry->symlink_status(error).type();
    std::string stamp;
    std::string content;
    if (type == fs::file_type::regular) {
      stamp = StampOf(*entry);
      ASSIGN_OR_RETURN(content, Sha256OfFile(*entry));
      bytes += entry->file_size(error);
    } else if (type == fs::file_type::symlink) {
      content = fs::read_symlink(*entry, error);
    }
    listing += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}", '\0',
                           entry->path().lexically_relative(tree).string(), static_cast<int>(type),
                           stamp, content);
  }
  if (error) return Broken("cannot read {}: {}", tree.string(), error.message());
  RETURN_IF_ERROR(WriteText(Beside(tree, ".files"), listing));
  return WriteText(Beside(tree, ".ready"), fmt::format("{} {}", bytes, Sha256(listing)));
}

// Gives nothing if the tree is not whole, or not as it was made.
std::optional<std::vector<CachedFile>> ReadIntact(const fs::path& tree, bool check_hashes) {
  const std::string listing = ReadFile(Beside(tree, ".files"), kMaxListingBytes).value_or("");
  if (!ReadFile(Beside(tree, ".ready"), kKibibyte).value_or("").ends_with(Sha256(listing)))
    return std::nullopt;
  std::vector<CachedFile> files;
  const std::vector<std::string_view> fields = Split(listing, '\0');
  for (size_t i = 0; i + 4 < fields.size(); i += 4) {
    const CachedFile& file = files.emplace_back(
        CachedFile{fields[i], static_cast<fs::file_type>(ToInt(fields[i + 1]).value_or(0)),
                   std::string(fields[i + 2]), std::string(fields[i + 3])});
    const fs::path path = tree / file.name;
    if (file.type == fs::file_type::regular &&
        (StampOf(path) != file.stamp ||
         (check_hashes && Sha256OfFile(path).value_or("") != file.content))) {
      return std::nullopt;
    }
  }
  return files;
}

absl::Status MakeTree(const fs::path& tree, const CacheFolder::Filler& fill) {
  if (std::error_code missing; fs::exists(Beside(tree, ".ready"), missing))
    LogInfo({"cache_damaged"}, "{} is damaged, and is made again", tree.string());
  // It is made in place, because a build may remember its own path.
  RemoveTree(tree);
  absl::Status status = CreateFolders(tree);
  if (status.ok()) status = MakePrivate(tree);
  if (status.ok()) status = fill(tree);
  if (status.ok()) status = WriteListing(tree);
  if (!status.ok()) RemoveTree(tree);
  return status;
}

// Whether an entry of the cache's folder is a tree, a file beside one, or the folder of copies.
bool IsCacheEntry(std::string_view name) {
  return name == kRunningFolder || (name.size() >= kTreeNameBytes &&
                                    name.find_first_not_of("0123456789abcdef") >= kTreeNameBytes);
}

}  // namespace

std::string StampOf(const fs::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return "";
  return fmt::format("{} {}.{} {:o}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                     file.st_mode & S_IRWXU);
}

absl::StatusOr<fs::path> CacheFolder::UsableFolder() {
  std::error_code ignored;
  if (!is_private_ || !fs::exists(folder_, ignored)) {
    // Another worker may have a disk that works.
    if (const absl::Status made = MakeEntriesPrivate(folder_, IsCacheEntry); !made.ok())
      return absl::FailedPreconditionError(made.message());
    is_private_ = true;
  }
  return fs::weakly_canonical(folder_, ignored);
}

absl::StatusOr<CacheEntry> CacheFolder::Obtain(const std::string& identity, const Filler& fill,
                                               CacheHolds* holds, const std::atomic<bool>* stop) {
  ASSIGN_OR_RETURN(const fs::path folder, UsableFolder());
  const fs::path tree = folder / Sha256(identity).substr(0, kTreeNameBytes);
  const bool check_hashes = holds != nullptr && !holds->contains(identity);
  if (check_hashes) {
    std::shared_ptr<FileLock>& hold = (*holds)[identity];
    auto lock = FileLock::Acquire(Beside(tree, ".hold"), FileLock::Mode::kShared, 10s);
    if (lock.ok() && *lock && holds->size() <= kMaxHolds)
      hold = std::make_shared<FileLock>(**std::move(lock));
  }
  for (const TimePoint deadline = Now() + kLockPatience; Now() < deadline;) {
    if (stop != nullptr && *stop) return absl::CancelledError();
    for (const FileLock::Mode mode : {FileLock::Mode::kShared, FileLock::Mode::kExclusive}) {
      ASSIGN_OR_RETURN(std::optional<FileLock> lock,
                       FileLock::Acquire(Beside(tree, ".lock"), mode, 20ms));
      if (!lock) break;
      std::optional<std::vector<CachedFile>> files = ReadIntact(tree, check_hashes);
      if (!files && mode == FileLock::Mode::kShared) continue;
      if (!files) {
        has_grown_ = true;
        RETURN_IF_ERROR(MakeTree(tree, fill));
        files = ReadIntact(tree, false);
      }
      if (!files)
        return absl::FailedPreconditionError(tree.string() + " changed as soon as it was made");
      std::error_code ignored;
      fs::last_write_time(Beside(tree, ".ready"), fs::file_time_type::clock::now(), ignored);
      return CacheEntry{tree, *std::move(files), *std::move(lock)};
    }
  }
  return absl::AbortedError(
      fmt::format("cannot use {}, which another worker has locked", tree.string()));
}

void CacheFolder::Evict() {
  if (!has_grown_.exchange(false)) return;
  // The newest first. One that was never finished has the oldest time of all.
  std::vector<std::pair<fs::file_time_type, fs::path>> trees;
  std::error_code error;
  for (fs::directory_iterator found(folder_, error); !error && found != end(found);
       found.increment(error)) {
    std::error_code missing;
    if (found->is_directory(missing) && fs::exists(Beside(*found, ".lock"), missing)) {
      trees.emplace_back(fs::last_write_time(Beside(*found, ".ready"), missing), *found);
    }
  }
  std::ranges::sort(trees, std::greater());
  uint64_t bytes = 0;
  for (const auto& [used, tree] : trees) {
    const std::string ready = ReadFile(Beside(tree, ".ready"), kKibibyte).value_or("");
    const std::optional<int64_t> size = ToInt(ready.substr(0, ready.find(' ')));
    bytes += size.value_or(0);
    if (size && bytes <= max_bytes_) continue;
    const auto hold = FileLock::Acquire(Beside(tree, ".hold"), FileLock::Mode::kExclusive);
    const auto lock = FileLock::Acquire(Beside(tree, ".lock"), FileLock::Mode::kExclusive);
    if (hold.ok() && *hold && lock.ok() && *lock &&
        (size || !fs::exists(Beside(tree, ".ready"), error))) {
      RemoveTree(tree);
    }
  }
}

absl::StatusOr<fs::path> CacheFolder::PrivateFolder() {
  const MutexLock guard(mutex_);
  std::error_code error;
  // Someone may have emptied the cache.
  if (private_folder_ && fs::exists(private_folder_->path(), error)) return private_folder_->path();
  ASSIGN_OR_RETURN(const fs::path folder, UsableFolder());
  const fs::path parent = folder / kRunningFolder;
  RETURN_IF_ERROR(CreateFolders(parent));
  if (struct statvfs disk{};
      statvfs(parent.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0) {
    return absl::FailedPreconditionError(
        fmt::format("programs run from {}, which is on a disk that is mounted noexec; move it with "
                    "--data, a worker's --cache, or $XDG_CACHE_HOME",
                    folder_.string()));
  }
  // While this is held, no folder is between being made and being locked.
  ASSIGN_OR_RETURN(const std::optional<FileLock> turn,
                   FileLock::Acquire(parent / "lock", FileLock::Mode::kExclusive, 60s));
  for (fs::directory_iterator found(parent, error); turn && !error && found != end(found);
       found.increment(error)) {
    std::error_code ignored;
    if (found->is_directory(ignored) && !FileLock::HolderNote(found->path() / "lock"))
      fs::remove_all(*found, ignored);
  }
  ASSIGN_OR_RETURN(private_folder_, TemporaryFolder::Create(parent));
  ASSIGN_OR_RETURN(private_lock_,
                   FileLock::Acquire(private_folder_->path() / "lock", FileLock::Mode::kExclusive));
  return private_folder_->path();
}

}  // namespace leitai
