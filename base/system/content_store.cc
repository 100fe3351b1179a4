#include "base/system/content_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <absl/cleanup/cleanup.h>

#include "base/system/archive.h"
#include "base/system/sha256.h"
#include "base/text.h"

namespace leitai {
namespace {

absl::Status StoreFailure(const std::filesystem::path& path) {
  const bool is_full = errno == ENOSPC || errno == EDQUOT;
  const std::string cause = fmt::format("cannot write {}: {}", path.string(), ErrnoText());
  return is_full ? Shortage("{}", cause) : Broken("{}", cause);
}

}  // namespace

absl::Status WriteCheckedFile(const std::filesystem::path& path, std::string_view sha256,
                              const ChunkSource& source) {
  // Room for the headers of the largest archive.
  constexpr uint64_t kMaxFileBytes = kMaxArchiveBytes + 2 * kKibibyte * kMaxArchiveEntries;
  RETURN_IF_ERROR(CreateFolders(path.parent_path()));
  std::string draft = path.string() + ".part-XXXXXX";
  Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.valid()) return StoreFailure(path);
  const absl::Cleanup remove_draft = [&] { unlink(draft.c_str()); };
  uint64_t bytes = 0;
  RETURN_IF_ERROR(source([&](std::string_view chunk) {
    bytes += chunk.size();
    if (bytes > kMaxFileBytes)
      return BadInput("a file is limited to {} GiB", kMaxArchiveBytes >> 30);
    return WriteAll(file.get(), chunk).ok() ? absl::OkStatus() : StoreFailure(path);
  }));
  ASSIGN_OR_RETURN(const std::string actual, Sha256OfFile(draft));
  if (actual != sha256) {
    return Broken(
        "a file changed or was damaged on its way: its SHA-256 is {:.12}, and should be {:.12}",
        actual, sha256);
  }
  if (fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) return StoreFailure(path);
  fsync(Descriptor(open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).get());
  return absl::OkStatus();
}

bool ContentStore::Has(std::string_view sha256) const {
  return IsSha256(sha256) && access((folder_ / sha256).c_str(), R_OK) == 0;
}

absl::Status ContentStore::Add(std::string_view sha256, const ChunkSource& source) const {
  if (!IsSha256(sha256)) return BadInput("{} is not a SHA-256", Quoted(sha256));
  return WriteCheckedFile(folder_ / sha256, sha256, source);
}

void ContentStore::Remove(std::string_view sha256) const {
  if (Has(sha256)) unlink((folder_ / sha256).c_str());
}

absl::Status ContentStore::Read(std::string_view sha256, const ChunkSink& sink) const {
  if (!Has(sha256))
    return absl::NotFoundError(fmt::format("there is no stored file {}", Quoted(sha256)));
  return ReadChunks(folder_ / sha256, sink);
}

}  // namespace leitai
