#include "cli/job/git_source.h"

#include "base/command.h"
#include "base/text.h"

namespace leitai {
namespace {

// Gives what git printed, trimmed. With `index`, git uses that file in place of the repository's
// own.
absl::StatusOr<std::string> Git(const std::filesystem::path& folder,
                                std::vector<std::string> arguments, const std::string& index = "") {
  ProcessOptions options{.program = FindOnPath("git"),
                         .arguments = {"git", "-C", folder},
                         .environment = EnvironmentWithoutOurs()};
  if (options.program.empty())
    return BadInput("git= needs the git program, which is not on the PATH");
  std::ranges::move(arguments, std::back_inserter(options.arguments));
  // A hook that runs us has these set for its own repository.
  std::erase_if(options.environment, [](const std::string& entry) {
    return entry.starts_with("GIT_DIR=") || entry.starts_with("GIT_WORK_TREE=") ||
           entry.starts_with("GIT_INDEX_FILE=");
  });
  options.environment.insert(options.environment.end(),
                             {"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"});
  if (!index.empty()) options.environment.push_back("GIT_INDEX_FILE=" + index);
  ASSIGN_OR_RETURN(const CommandResult result,
                   At("git", RunCommand(options, std::chrono::minutes(30), 256 * kMebibyte)));
  if (!result.succeeded) return BadInput("git says: {}", Trim(result.errors));
  return std::string(Trim(result.output));
}

// `repository` is the top of a work tree, or bare.
absl::Status CheckOutTree(const std::filesystem::path& repository, const std::string& commit,
                          const std::filesystem::path& folder) {
  RETURN_IF_ERROR(CreateFolders(folder));
  // Unlike `git archive`, this keeps the files that are marked export-ignore.
  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> scratch, TemporaryFolder::Create());
  ASSIGN_OR_RETURN(const std::string git_folder,
                   Git(repository, {"rev-parse", "--absolute-git-dir"}));
  RETURN_IF_ERROR(
      Git(folder,
          {"--git-dir", git_folder, "--work-tree", folder, "-c", "core.sparseCheckout=false",
           "read-tree", "--reset", "-u", "--no-recurse-submodules", commit},
          scratch->path() / "index")
          .status());
  ASSIGN_OR_RETURN(const std::string listing, Git(repository, {"ls-tree", "-r", "-z", commit}));
  // "160000 commit HASH\tPATH".
  for (std::string_view entry : Split(listing, '\0')) {
    if (TakeWord(entry) != "160000") continue;
    TakeWord(entry);
    const std::string pinned(TakeWord(entry));
    const std::string_view path = entry.substr(1);
    // One that is no longer in the work tree may still be in the repository's own folder.
    std::filesystem::path submodule = repository / path;
    std::error_code ignored;
    if (!std::filesystem::exists(submodule / ".git", ignored))
      submodule = std::filesystem::path(git_folder) / "modules" / path;
    if (!Git(submodule, {"cat-file", "-e", pinned}).ok()) {
      return BadInput(
          "the submodule {} lacks commit {:.12}; run `git submodule update --init --recursive`, "
          "and fetch in it",
          Quoted(path), pinned);
    }
    RETURN_IF_ERROR(CheckOutTree(submodule, pinned, folder / path));
  }
  return absl::OkStatus();
}

}  // namespace

bool IsGitUrl(std::string_view text) {
  const size_t colon = text.find(':');
  return colon != std::string_view::npos && colon < text.find('/');
}

absl::StatusOr<GitRepository> GitRepository::Open(const std::string& source,
                                                  const std::filesystem::path& scratch) {
  if (IsGitUrl(source)) {
    RETURN_IF_ERROR(At(
        source, Git(scratch.parent_path(), {"clone", "--quiet", "--", source, scratch}).status()));
    return GitRepository(scratch, true);
  }
  ASSIGN_OR_RETURN(const std::string up, At(source, Git(source, {"rev-parse", "--show-cdup"})));
  return GitRepository(std::filesystem::path(source) / up, false);
}

absl::StatusOr<std::string> GitRepository::Resolve(const std::string& ref) const {
  // A clone has only one branch of its own, and so has many a CI's checkout.
  for (const std::string& name : {ref, "origin/" + ref}) {
    absl::StatusOr<std::string> commit =
        Git(path_, {"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
    if (commit.ok()) return commit;
  }
  return BadInput("the repository has no commit {}; a shallow clone may need a fetch", Quoted(ref));
}

bool GitRepository::HasEditsOn(const std::string& commit) const {
  return !is_clone_ && Resolve("HEAD").value_or("") == commit &&
         !Git(path_, {"status", "--porcelain", "--untracked-files=no"}).value_or("").empty();
}

absl::Status GitRepository::CheckOut(const std::string& commit,
                                     const std::filesystem::path& folder) const {
  if (!is_clone_) return CheckOutTree(path_, commit, folder);
  // A clone gets its submodules by checking the commit out. Its HEAD goes back, since a later ref
  // may name it.
  ASSIGN_OR_RETURN(const std::string head, Resolve("HEAD"));
  RETURN_IF_ERROR(Git(path_, {"checkout", "--quiet", "--force", "--detach", commit}).status());
  RETURN_IF_ERROR(Git(path_, {"submodule", "update", "--quiet", "--init", "--recursive"}).status());
  RETURN_IF_ERROR(CheckOutTree(path_, commit, folder));
  return Git(path_, {"checkout", "--quiet", "--force", "--detach", head}).status();
}

}  // namespace leitai
