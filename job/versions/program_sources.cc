#include "job/versions/program_sources.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/encoding.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/system/url.h"
#include "base/text.h"
#include "job/spec/remark.h"
#include "job/spec/travelling_files.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// A larger folder is known by its archive's hash alone.
constexpr size_t kMaxListedFiles = 100;

// Larger than source is, as exported games or samples are.
bool IsLarge(const fs::path& file) {
  std::error_code missing;
  return fs::is_regular_file(fs::symlink_status(file, missing)) &&
         fs::file_size(file, missing) > 16 * kMebibyte;
}

}  // namespace

absl::Status ProgramSources::CheckMayReadHere() const {
  if (!keeps_to_stored_) return absl::OkStatus();
  return BadInput("this needs files that no job has stored; use `leitai job rerun`");
}

absl::Status ProgramSources::AddBook(const fs::path& path, v1::Book origin, std::string_view text) {
  ASSIGN_OR_RETURN(const fs::path file, NewPath());
  books_[path] = {std::move(origin), file};
  return ReplacePrivateFile(file, text);
}

const ProgramSources::StoredBook* ProgramSources::BookAt(const fs::path& path) const {
  const auto found = books_.find(path);
  return found == books_.end() ? nullptr : &found->second;
}

absl::StatusOr<const GitRepository*> ProgramSources::Repository(const std::string& source) {
  RETURN_IF_ERROR(CheckMayReadHere());
  if (!repositories_.contains(source)) {
    ASSIGN_OR_RETURN(const fs::path clone, NewPath());
    ASSIGN_OR_RETURN(GitRepository opened, GitRepository::Open(source, clone));
    repositories_.emplace(source, std::move(opened));
  }
  return &repositories_.at(source);
}

absl::Status ProgramSources::Pin(v1::PinnedFile& file) {
  RETURN_IF_ERROR(CheckMayReadHere());
  const std::string& path = file.path();
  std::error_code missing;
  std::ignore = fs::file_size(path, missing);
  if (missing) return BadInput("{}: {}", path, missing.message());
  absl::Status fit = CheckMayTravel(path);
  fit.Update(CheckIsNoLfsPointer(path, path));
  if (!fit.ok()) return BadInput("it {}", MessageOf(fit));
  if (!hashes_.contains(path)) {
    ASSIGN_OR_RETURN(hashes_[path], Sha256OfFile(path));
  }
  file.set_sha256(hashes_[path]);
  paths_.emplace(file.sha256(), path);
  return absl::OkStatus();
}

absl::StatusOr<std::string> ProgramSources::Pack(const fs::path& folder, const PathFilter& wanted) {
  ASSIGN_OR_RETURN(const fs::path archive, NewPath());
  const absl::Status packed = leitai::PackFolder(folder, archive, wanted);
  if (absl::IsOutOfRange(packed)) {
    return BadInput("{}; put what is large on each machine, and name it with run.provided=",
                    MessageOf(packed));
  }
  RETURN_IF_ERROR(packed);
  ASSIGN_OR_RETURN(std::string hash, Sha256OfFile(archive));
  paths_.emplace(hash, archive);
  return hash;
}

absl::StatusOr<v1::Bundle> ProgramSources::PackFolder(const fs::path& folder,
                                                      const LeftOut& left_out) {
  const std::tuple key(folder.string(), std::string(), left_out);
  if (bundles_.contains(key)) return bundles_[key];
  const auto wanted = [&](const fs::path& path) {
    return MayGoWithEngine(path) && !left_out.contains(path);
  };
  v1::Bundle bundle;
  ASSIGN_OR_RETURN(*bundle.mutable_sha256(), At(folder.string(), Pack(folder, wanted)));
  ASSIGN_OR_RETURN(const std::vector<fs::path> paths, ListTree(folder, wanted));
  const auto can_be_listed = [](const fs::path& path) {
    std::error_code ignored;
    return !fs::is_symlink(path, ignored) && IsUtf8(path.native());
  };
  if (paths.size() > kMaxListedFiles || !std::ranges::all_of(paths, can_be_listed))
    return bundles_[key] = bundle;
  // From the archive, since the folder may have changed by now.
  ASSIGN_OR_RETURN(const fs::path packed, NewPath());
  RETURN_IF_ERROR(UnpackArchive(PathOf(bundle.sha256()), packed));
  std::error_code ignored;
  for (const fs::path& path : ListTree(packed).value_or(std::vector<fs::path>())) {
    if (fs::is_directory(path, ignored)) continue;
    v1::PinnedFile& file = *bundle.add_files();
    file.set_path(folder / path.lexically_relative(packed));
    ASSIGN_OR_RETURN(*file.mutable_sha256(), Sha256OfFile(path));
  }
  fs::remove_all(packed, ignored);
  return bundles_[key] = bundle;
}

absl::StatusOr<v1::Bundle> ProgramSources::PackRef(const std::string& repository,
                                                   const std::string& ref,
                                                   const LeftOut& left_out) {
  const std::tuple key(repository, ref, left_out);
  if (bundles_.contains(key)) return bundles_[key];
  ASSIGN_OR_RETURN(const GitRepository* opened, Repository(repository));
  const GitRepository& git = *opened;
  ASSIGN_OR_RETURN(v1::Bundle bundle, ref == kWorktreeRef
                                          ? PackWorktree(git, left_out)
                                          : PackCommit(git, repository, ref, left_out));
  bundle.set_repository(WithoutCredentials(repository));
  if (!bundle.commit().empty()) {
    ASSIGN_OR_RETURN(const v1::Commit commit, git.Describe(bundle.commit()));
    bundle.set_subject(commit.subject());
  }
  return bundles_[key] = bundle;
}

absl::StatusOr<v1::Bundle> ProgramSources::PackCommit(const GitRepository& git,
                                                      const std::string& repository,
                                                      const std::string& ref,
                                                      const LeftOut& left_out) {
  v1::Bundle bundle;
  if (ref.find("..") != std::string::npos)
    return BadInput("{} is a range, which only `history` and `bisect` take", Quoted(ref));
  ASSIGN_OR_RETURN(*bundle.mutable_commit(), git.Resolve(ref));
  bool is_new = true;
  for (const auto& [key, earlier] : bundles_) {
    const std::string& other = std::get<1>(key);
    if (earlier.commit() != bundle.commit() || !std::exchange(is_new, false) ||
        earlier.worktree() || other == ref) {
      continue;
    }
    warnings_.push_back(Warning("same_commit",
                                "{other} and {subject} are the same commit, {commit}",
                                {{"other", Quoted(other)},
                                 {"subject", Quoted(ref)},
                                 {"commit", bundle.commit().substr(0, 12)}}));
  }
  if (is_new && git.HasEditsOn(bundle.commit())) {
    warnings_.push_back(Warning(
        "uncommitted_edits",
        "{subject} has uncommitted edits, which are not part of {ref}; ref=WORKTREE has them",
        {{"subject", WithoutCredentials(repository)}, {"ref", Quoted(ref)}}));
  }
  ASSIGN_OR_RETURN(const fs::path tree, NewPath());
  RETURN_IF_ERROR(git.CheckOut(bundle.commit(), tree));
  ASSIGN_OR_RETURN(*bundle.mutable_sha256(), Pack(tree, [&](const fs::path& path) {
    return !left_out.contains(git.top() / path.lexically_relative(tree)) && !HoldsToken(path);
  }));
  std::error_code ignored;
  fs::remove_all(tree, ignored);
  return bundle;
}

absl::StatusOr<v1::Bundle> ProgramSources::PackWorktree(const GitRepository& git,
                                                        const LeftOut& left_out) {
  ASSIGN_OR_RETURN(const WorktreeListing paths, git.WorktreePaths());
  v1::Bundle bundle;
  bundle.set_worktree(true);
  // A new repository has no commit yet.
  bundle.set_commit(git.Resolve("HEAD").value_or(""));
  // Whoever tests the working tree knows of its edits.
  std::erase_if(warnings_, [](const v1::Remark& one) { return one.code() == "uncommitted_edits"; });
  // A folder that holds only what is left out is no part of the tree.
  std::set<fs::path> wanted;
  for (const auto& [path, is_tracked] : paths) {
    std::vector<fs::path> chain;
    for (fs::path at = path; at != git.top() && !wanted.contains(at); at = at.parent_path())
      chain.push_back(at);
    const auto is_wanted = [&](const fs::path& at) {
      return MayGoWithEngine(at) && !left_out.contains(at);
    };
    if (!std::ranges::all_of(chain, is_wanted)) continue;
    wanted.insert(chain.begin(), chain.end());
    if (!is_tracked && IsLarge(path)) {
      warnings_.push_back(
          Warning("large_untracked",
                  "{subject} is large and untracked, and goes with ref=WORKTREE; if "
                  "the engine does not need it, have git ignore it",
                  {{"subject", Quoted(path.lexically_relative(git.top()).string())}}));
    }
  }
  ASSIGN_OR_RETURN(*bundle.mutable_sha256(),
                   Pack(git.top(), [&](const fs::path& path) { return wanted.contains(path); }));
  return bundle;
}

fs::path ProgramSources::PathOf(const std::string& sha256) const {
  const auto found = paths_.find(sha256);
  return found == paths_.end() ? "" : found->second;
}

absl::StatusOr<fs::path> ProgramSources::NewPath() {
  if (!scratch_) {
    ASSIGN_OR_RETURN(scratch_, TemporaryFolder::Create());
  }
  return scratch_->path() / std::to_string(++scratch_paths_);
}

}  // namespace leitai
