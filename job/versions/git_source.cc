#include "job/versions/git_source.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <map>
#include <memory>
#include <set>

#include "base/encoding.h"
#include "base/files.h"
#include "base/system/command.h"
#include "base/system/interrupt.h"
#include "base/system/process.h"
#include "base/system/url.h"
#include "base/text.h"
#include "job/spec/travelling_files.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// Gives what git printed, without its last newline.
absl::StatusOr<std::string> Git(const std::filesystem::path& folder,
                                std::vector<std::string> arguments,
                                const std::vector<std::string>& variables = {}) {
  ProcessOptions options{.program = FindOnPath("git"),
                         .arguments = {"git", "-C", folder},
                         .environment = EnvironmentWithoutOurs()};
  if (options.program.empty())
    return BadInput("git= needs the git program, which is not on the PATH");
  std::ranges::move(arguments, std::back_inserter(options.arguments));
  // A hook that runs us has the first three set for its own repository.
  std::erase_if(options.environment, [&](const std::string& entry) {
    const std::string start = entry.substr(0, entry.find('=') + 1);
    return start == "GIT_DIR=" || start == "GIT_WORK_TREE=" || start == "GIT_INDEX_FILE=" ||
           std::ranges::any_of(variables,
                               [&](const auto& ours) { return ours.starts_with(start); });
  });
  options.environment.insert(options.environment.end(),
                             {"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"});
  options.environment.insert(options.environment.end(), variables.begin(), variables.end());
  ASSIGN_OR_RETURN(
      const CommandResult result,
      At("git", RunCommand(options, std::chrono::minutes(30), 256 * kMebibyte, &Interrupted())));
  if (!result.succeeded && Trim(result.errors).empty()) return Broken("git {}", result.ending);
  if (!result.succeeded) return BadInput("git says: {}", WithoutCredentials(Trim(result.errors)));
  return result.output.substr(0, result.output.size() - (result.output.ends_with('\n') ? 1 : 0));
}

// The variables with which git gives a URL's user and password to its host, as a credential helper
// would. Without a password, the user's own helpers are asked first.
std::vector<std::string> LoginFor(std::string_view url) {
  const std::optional<UrlCredentials> given = CredentialsIn(url);
  if (!given) return {};
  std::vector<std::string> variables = {"URL_PASSWORD=" + given->password};
  int64_t count = ToInt(EnvironmentValue("GIT_CONFIG_COUNT")).value_or(0);
  const auto configure = [&](std::string_view key, std::string_view value) {
    variables.push_back(
        fmt::format("GIT_CONFIG_KEY_{}=credential.{}.{}", count, given->origin, key));
    variables.push_back(fmt::format("GIT_CONFIG_VALUE_{}={}", count++, value));
  };
  configure("username", given->user);
  if (!given->password.empty()) configure("helper", "");
  configure("helper", R"(!answer() { printf 'password=%s\n' "$URL_PASSWORD"; }; answer)");
  variables.push_back(fmt::format("GIT_CONFIG_COUNT={}", count));
  return variables;
}

// Where a repository's objects are, and where its working tree is or would be.
struct GitPlace {
  fs::path git_folder;
  fs::path worktree;
};

// Runs git on a repository, with `folder` in place of its own working tree, which may have gone.
absl::StatusOr<std::string> GitIn(const fs::path& git_folder, const fs::path& folder,
                                  std::vector<std::string> arguments,
                                  const std::vector<std::string>& variables = {}) {
  arguments.insert(arguments.begin(), {"--git-dir", git_folder, "--work-tree", folder});
  return Git(folder, std::move(arguments), variables);
}

// The names of a commit's submodules, by their paths.
std::map<std::string, std::string> SubmoduleNames(const fs::path& git_folder,
                                                  const fs::path& folder) {
  const std::string listing =
      GitIn(git_folder, folder,
            {"config", "-z", "--file", ".gitmodules", "--get-regexp", R"(^submodule\..*\.path$)"})
          .value_or("");
  std::map<std::string, std::string> names;
  // "submodule.NAME.path\nPATH".
  for (const std::string_view entry : Split(listing, '\0')) {
    constexpr std::string_view kMiddle = ".path\n";
    const size_t start = entry.find('.') + 1;
    if (const size_t end = entry.find(kMiddle); end != std::string_view::npos && end >= start)
      names[std::string(entry.substr(end + kMiddle.size()))] = entry.substr(start, end - start);
  }
  return names;
}

// The folders that may hold a submodule's objects. Git keeps them under the submodule's name, also
// once it has left the working tree.
std::vector<fs::path> SubmoduleFolders(const GitPlace& parent, const std::string& path,
                                       const std::string& name, const fs::path& scratch) {
  std::vector<fs::path> folders;
  if (std::error_code missing; fs::exists(parent.worktree / path / ".git", missing))
    folders.emplace_back(
        Git(parent.worktree / path, {"rev-parse", "--absolute-git-dir"}).value_or(""));
  const fs::path common =
      scratch / GitIn(parent.git_folder, scratch, {"rev-parse", "--git-common-dir"}).value_or("");
  for (const fs::path& top : {parent.git_folder, common}) {
    if (!name.empty() && StaysInside(name)) folders.push_back(top / "modules" / name);
    folders.push_back(top / "modules" / path);
  }
  return folders;
}

absl::Status CheckOutTree(const GitPlace& place, const std::string& commit,
                          const fs::path& folder) {
  RETURN_IF_ERROR(CreateFolders(folder));
  // Unlike `git archive`, this keeps the files that are marked export-ignore.
  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> scratch, TemporaryFolder::Create());
  RETURN_IF_ERROR(GitIn(place.git_folder, folder,
                        {"-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u",
                         "--no-recurse-submodules", commit},
                        {"GIT_INDEX_FILE=" + (scratch->path() / "index").string()})
                      .status());
  ASSIGN_OR_RETURN(const std::string listing,
                   GitIn(place.git_folder, folder, {"ls-tree", "-r", "-z", commit}));
  std::map<std::string, std::string> names = SubmoduleNames(place.git_folder, folder);
  // "160000 commit HASH\tPATH".
  for (std::string_view entry : Split(listing, '\0')) {
    if (TakeWord(entry) != "160000") continue;
    TakeWord(entry);
    const std::string pinned(TakeWord(entry));
    const std::string path(entry.substr(1));
    const std::vector<fs::path> folders = SubmoduleFolders(place, path, names[path], folder);
    const auto has_commit = std::ranges::find_if(folders, [&](const fs::path& git_folder) {
      return GitIn(git_folder, folder, {"cat-file", "-e", pinned}).ok();
    });
    if (has_commit == folders.end()) {
      return BadInput(
          "the submodule {} lacks commit {:.12}; check out {:.12}, and run `git submodule update "
          "--init --recursive`",
          Quoted(path), pinned, commit);
    }
    RETURN_IF_ERROR(CheckOutTree({*has_commit, place.worktree / path}, pinned, folder / path));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Commit>> ReadLog(const fs::path& folder,
                                                const std::string& revisions, int most) {
  constexpr size_t kMaxSubjectBytes = 200;
  ASSIGN_OR_RETURN(const std::string listing,
                   Git(folder, {"log", "--first-parent", "--reverse", "--no-show-signature",
                                "--encoding=UTF-8", "--no-color", "--decorate=short",
                                "--decorate-refs=refs/tags/", "--format=%H%x00%D%x00%s",
                                fmt::format("--max-count={}", most), revisions, "--"}));
  std::vector<v1::Commit> commits;
  for (const std::string_view line : Words(listing, "\n")) {
    const std::vector<std::string_view> fields = Split(line, '\0');
    if (fields.size() < 3) continue;
    v1::Commit& commit = commits.emplace_back();
    commit.set_hash(std::string(fields[0]));
    // "tag: v1.0, tag: stable".
    if (const auto tags = Words(fields[1], ", "); tags.size() > 1)
      commit.set_tag(Printable(tags[1], kMaxSubjectBytes));
    commit.set_subject(Printable(fields[2], kMaxSubjectBytes));
  }
  return commits;
}

absl::Status AddWorktreePaths(const fs::path& top, WorktreeListing& paths) {
  ASSIGN_OR_RETURN(const std::string listing, Git(top, {"ls-files", "-z", "-t", "--cached",
                                                        "--others", "--exclude-standard"}));
  for (const std::string_view entry : Split(listing, '\0')) {
    if (entry.empty()) continue;
    // Each name comes after a letter and a space.
    const bool is_tracked = !entry.starts_with('?');
    const fs::path name = entry.substr(2);
    const fs::path path = ResolvePath("./" + name.string(), top);
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(path, missing);
    if (!is_tracked && LooksSecret(path, name)) continue;
    if (!fs::exists(status) || !paths.emplace(path, is_tracked).second) continue;
    if (fs::is_directory(status) && fs::exists(path / ".git", missing))
      RETURN_IF_ERROR(AddWorktreePaths(path, paths));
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
    const std::string url = WithoutCredentials(source);
    std::vector<std::string> login = LoginFor(source);
    RETURN_IF_ERROR(At(
        url, Git(scratch.parent_path(), {"clone", "--quiet", "--", url, scratch}, login).status()));
    return GitRepository(scratch, true, std::move(login));
  }
  ASSIGN_OR_RETURN(const std::string up, At(source, Git(source, {"rev-parse", "--show-cdup"})));
  std::error_code ignored;
  return GitRepository(
      up.empty() ? fs::path(source) : fs::canonical(fs::path(source) / up, ignored), false);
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

absl::StatusOr<std::string> GitRepository::TipOf(const std::string& source,
                                                 const std::string& branch) {
  if (!IsGitUrl(source)) return GitRepository(source, false).Resolve(branch);
  const std::string name =
      branch == "HEAD" || branch.starts_with("refs/") ? branch : "refs/heads/" + branch;
  ASSIGN_OR_RETURN(const std::string listing, Git("/", {"ls-remote", "--", source, name}));
  for (std::string_view line : Words(listing, "\n")) {
    if (const std::string_view hash = TakeWord(line); Trim(line) == name) return std::string(hash);
  }
  return BadInput("the repository has no branch {}", Quoted(branch));
}

absl::StatusOr<std::vector<v1::Commit>> GitRepository::Log(const std::string& first,
                                                           const std::string& last,
                                                           int most) const {
  ASSIGN_OR_RETURN(const std::string from, Resolve(first));
  ASSIGN_OR_RETURN(const std::string to, Resolve(last));
  ASSIGN_OR_RETURN(std::vector<v1::Commit> commits, ReadLog(path_, from + ".." + to, most));
  // If `first` came in by a merge, the commits before that merge lack it.
  ASSIGN_OR_RETURN(const std::string listing,
                   Git(path_, {"rev-list", "--ancestry-path", from + ".." + to, "--"}));
  const std::vector<std::string_view> hashes = Words(listing);
  const std::set<std::string_view> descendants(hashes.begin(), hashes.end());
  if (!descendants.empty())
    std::erase_if(commits,
                  [&](const v1::Commit& commit) { return !descendants.contains(commit.hash()); });
  return commits;
}

absl::StatusOr<v1::Commit> GitRepository::Describe(const std::string& commit) const {
  ASSIGN_OR_RETURN(const std::string hash, Resolve(commit));
  ASSIGN_OR_RETURN(const std::vector<v1::Commit> commits, ReadLog(path_, hash, 1));
  if (commits.empty()) return BadInput("git shows no commit {}", Quoted(commit));
  return commits.front();
}

absl::StatusOr<WorktreeListing> GitRepository::WorktreePaths() const {
  if (is_clone_) return BadInput("ref={} needs git= to name a folder, and not a URL", kWorktreeRef);
  WorktreeListing paths;
  RETURN_IF_ERROR(AddWorktreePaths(path_, paths));
  return paths;
}

bool GitRepository::HasEditsOn(const std::string& commit) const {
  return !is_clone_ && Resolve("HEAD").value_or("") == commit &&
         !Git(path_, {"status", "--porcelain", "--untracked-files=no"}).value_or("").empty();
}

absl::Status GitRepository::CheckOut(const std::string& commit,
                                     const std::filesystem::path& folder) const {
  ASSIGN_OR_RETURN(const std::string git_folder, Git(path_, {"rev-parse", "--absolute-git-dir"}));
  if (!is_clone_) return CheckOutTree({git_folder, path_}, commit, folder);
  // A clone gets its submodules by checking the commit out. Its HEAD goes back, since a later ref
  // may name it.
  ASSIGN_OR_RETURN(const std::string head, Resolve("HEAD"));
  RETURN_IF_ERROR(Git(path_, {"checkout", "--quiet", "--force", "--detach", commit}).status());
  RETURN_IF_ERROR(
      Git(path_, {"submodule", "update", "--quiet", "--init", "--recursive"}, login_).status());
  RETURN_IF_ERROR(CheckOutTree({git_folder, path_}, commit, folder));
  return Git(path_, {"checkout", "--quiet", "--force", "--detach", head}).status();
}

}  // namespace leitai
