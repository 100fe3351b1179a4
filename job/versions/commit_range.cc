#include "job/versions/commit_range.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/program_check.h"
#include "job/spec/program_files.h"

namespace leitai {
namespace {

bool HasCommit(const v1::CommitRange& range, const std::string& hash) {
  return std::ranges::count(range.commits(), hash, &v1::Commit::hash) > 0;
}

absl::Status TooManyCommits() {
  return BadInput("a range is limited to {} commits; start it later, or give --tags", kMaxCommits);
}

}  // namespace

absl::StatusOr<std::string> AddCommits(const GitRepository& git, const std::string& ref,
                                       v1::CommitRange& range) {
  // So that a range of tags may pass over many commits.
  constexpr int kMaxLogged = 1'000'000;
  const size_t dots = ref.find("..");
  const auto or_head = [](const std::string& end) { return end.empty() ? "HEAD" : end; };
  const std::string first = or_head(ref.substr(0, dots));
  std::string last = dots == std::string::npos ? first : or_head(ref.substr(dots + 2));
  if (first == kWorktreeRef || last == kWorktreeRef)
    return BadInput("{} is no commit; commit the work, or test it with `leitai sprt`",
                    kWorktreeRef);
  ASSIGN_OR_RETURN(const v1::Commit start, git.Describe(first));
  ASSIGN_OR_RETURN(const std::string end, git.Resolve(last));
  ASSIGN_OR_RETURN(std::vector<v1::Commit> commits, git.Log(start.hash(), end, kMaxLogged));
  if (commits.empty() && end != start.hash())
    return BadInput("{} comes before {}; write the older commit first", Quoted(last),
                    Quoted(first));
  if (range.only_tags())
    std::erase_if(commits, [&](const v1::Commit& commit) {
      return commit.tag().empty() && commit.hash() != end;
    });
  commits.insert(commits.begin(), start);
  for (v1::Commit& commit : commits) {
    if (!HasCommit(range, commit.hash())) *range.add_commits() = std::move(commit);
    if (range.commits_size() > kMaxCommits) return TooManyCommits();
  }
  range.add_refs(end == start.hash() ? end : start.hash() + ".." + end);
  return last;
}

absl::Status PackCommits(const std::string& repository, const v1::Program& program,
                         ProgramSources& sources, v1::CommitRange& range) {
  const ProgramSources::LeftOut provided(program.provided().begin(), program.provided().end());
  for (v1::Commit& commit : *range.mutable_commits()) {
    if (!commit.sha256().empty()) continue;
    ASSIGN_OR_RETURN(const v1::Bundle bundle,
                     At(fmt::format("commit {:.12}", commit.hash()),
                        sources.PackRef(repository, commit.hash(), provided)));
    commit.set_sha256(bundle.sha256());
  }
  return absl::OkStatus();
}

absl::Status CheckCommitRange(const v1::JobSpec& spec) {
  const v1::CommitRange& range = spec.range();
  if (spec.engines_size() != 1 || !IsFromRepository(spec.engines(0).program()) ||
      range.commits().empty())
    return BadInput("it needs one engine from a repository, and a range of its commits");
  if (range.commits_size() > kMaxCommits) return TooManyCommits();
  std::set<std::string_view> seen;
  for (const v1::Commit& commit : range.commits()) {
    constexpr size_t kShortestHash = 40;
    if (commit.hash().size() < kShortestHash ||
        commit.hash().find_first_not_of("0123456789abcdef") != std::string::npos ||
        !IsSha256(commit.sha256()) || !seen.insert(commit.hash()).second) {
      return BadInput("the commit {} needs a whole hash of its own, and a SHA-256",
                      Quoted(commit.hash()));
    }
    RETURN_IF_ERROR(CheckPlainText("the subject or tag", commit.subject() + commit.tag()));
  }
  return CheckPlainText("the branch", range.follow());
}

std::string CommitSuffix(std::string_view hash) { return fmt::format("@{:.9}", hash); }

v1::Engine EngineAt(const v1::JobSpec& spec, int commit) {
  const v1::Commit& chosen = spec.range().commits(commit);
  v1::Engine engine = spec.engines(0);
  engine.set_name(fmt::format("{:.40}{}", engine.name(), CommitSuffix(chosen.hash())));
  engine.clear_version();
  engine.clear_profile();
  v1::Bundle& bundle = *engine.mutable_program()->mutable_bundle();
  bundle.set_commit(chosen.hash());
  bundle.set_subject(chosen.subject());
  bundle.set_sha256(chosen.sha256());
  return engine;
}

std::string FollowedSource(const v1::JobSpec& spec, bool is_trusted) {
  const std::string& repository = spec.engines(0).program().bundle().repository();
  return is_trusted || IsGitUrl(repository) ? repository : "file://" + repository;
}

absl::StatusOr<v1::CommitRange> NewCommits(const v1::JobSpec& spec, const std::string& source,
                                           ProgramSources& sources) {
  const v1::CommitRange& known = spec.range();
  const v1::Program& program = spec.engines(0).program();
  v1::CommitRange gained;
  ASSIGN_OR_RETURN(const std::string tip, GitRepository::TipOf(source, known.follow()));
  if (HasCommit(known, tip)) return gained;
  ASSIGN_OR_RETURN(const GitRepository* git, sources.Repository(source));
  // After a forced push, the newest commits that were tested may be gone.
  const auto newest =
      std::find_if(known.commits().rbegin(), known.commits().rend(),
                   [&](const v1::Commit& commit) { return git->Resolve(commit.hash()).ok(); });
  if (newest == known.commits().rend())
    return BadInput("the repository has none of the commits any more");
  ASSIGN_OR_RETURN(std::vector<v1::Commit> commits, git->Log(newest->hash(), tip, kMaxCommits));
  for (v1::Commit& commit : commits) {
    if (!HasCommit(known, commit.hash())) *gained.add_commits() = std::move(commit);
  }
  if (known.commits_size() + gained.commits_size() > kMaxCommits) return TooManyCommits();
  RETURN_IF_ERROR(PackCommits(source, program, sources, gained));
  return gained;
}

}  // namespace leitai
