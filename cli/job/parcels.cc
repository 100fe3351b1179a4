#include "cli/job/parcels.h"

#include "base/archive.h"
#include "base/sha256.h"
#include "base/text.h"

namespace leitai {

absl::Status Parcels::Pin(const std::string& path, v1::PinnedFile& file) {
  std::error_code missing;
  const uintmax_t bytes = std::filesystem::file_size(path, missing);
  if (missing) return BadInput("{}: {}", path, missing.message());
  if (bytes > kLargestArchive)
    return BadInput("{} is larger than the limit of {} GiB", path, kLargestArchive >> 30);
  if (!hashes_.contains(path)) {
    ASSIGN_OR_RETURN(hashes_[path], Sha256OfFile(path));
  }
  file.set_path(path);
  file.set_sha256(hashes_[path]);
  paths_.emplace(file.sha256(), path);
  return absl::OkStatus();
}

absl::StatusOr<std::string> Parcels::PackTree(const std::filesystem::path& folder) {
  if (!hashes_.contains(folder / "")) {
    ASSIGN_OR_RETURN(const std::filesystem::path archive, NewPath());
    RETURN_IF_ERROR(PackFolder(folder, archive));
    ASSIGN_OR_RETURN(hashes_[folder / ""], Sha256OfFile(archive));
    paths_.emplace(hashes_[folder / ""], archive);
  }
  return hashes_[folder / ""];
}

absl::StatusOr<v1::Bundle> Parcels::PackCommit(const std::string& repository,
                                               const std::string& ref) {
  if (commits_.contains({repository, ref})) return commits_[{repository, ref}];
  if (!repositories_.contains(repository)) {
    ASSIGN_OR_RETURN(const std::filesystem::path clone, NewPath());
    ASSIGN_OR_RETURN(GitRepository opened, GitRepository::Open(repository, clone));
    repositories_.emplace(repository, std::move(opened));
  }
  const GitRepository& git = repositories_.at(repository);
  v1::Bundle bundle;
  bundle.set_repository(repository);
  ASSIGN_OR_RETURN(*bundle.mutable_commit(), git.Resolve(ref));
  bool is_new = true;
  for (const auto& [source, earlier] : commits_) {
    if (earlier.commit() != bundle.commit() || !std::exchange(is_new, false)) continue;
    warnings_.push_back(fmt::format("{} and {} are the same commit, {:.12}", Quoted(source.second),
                                    Quoted(ref), bundle.commit()));
  }
  if (is_new && git.HasEditsOn(bundle.commit())) {
    warnings_.push_back(
        fmt::format("{} has uncommitted edits, which are not part of {}", repository, Quoted(ref)));
  }
  ASSIGN_OR_RETURN(const std::filesystem::path tree, NewPath());
  RETURN_IF_ERROR(git.CheckOut(bundle.commit(), tree));
  ASSIGN_OR_RETURN(*bundle.mutable_sha256(), PackTree(tree));
  return commits_[{repository, ref}] = bundle;
}

absl::StatusOr<std::filesystem::path> Parcels::NewPath() {
  if (!scratch_) {
    ASSIGN_OR_RETURN(scratch_, TemporaryFolder::Create());
  }
  return scratch_->path() / std::to_string(++scratch_paths_);
}

}  // namespace leitai
