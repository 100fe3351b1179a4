// The commits that `ref=A..B` names, with their sources.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "job/versions/git_source.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline constexpr int kMaxCommits = 2000;

// Adds a commit to the range; or for A..B, A and then the first-parent commits up to B. They have
// no sources yet. Gives the last ref, as it was written.
absl::StatusOr<std::string> AddCommits(const GitRepository& git, const std::string& ref,
                                       v1::CommitRange& range);

// Packs the source of each commit that has none, as the program's own is packed. `repository` is
// as the user wrote it.
absl::Status PackCommits(const std::string& repository, const v1::Program& program,
                         ProgramSources& sources, v1::CommitRange& range);

// Checks the range of a spec, and that its one engine comes from a repository.
absl::Status CheckCommitRange(const v1::JobSpec& spec);

// What follows an engine's name to tell its commit: "@0a1b2c3d4".
std::string CommitSuffix(std::string_view hash);

// The spec's engine at one of its commits, named after that and not yet examined.
v1::Engine EngineAt(const v1::JobSpec& spec, int commit);

// Where to read the followed branch. Unless whoever named a folder `is_trusted`, it is read as a
// URL is: by a clone, so that git runs nothing that the folder's own configuration names.
std::string FollowedSource(const v1::JobSpec& spec, bool is_trusted);

// The commits that the followed branch has gained there, with their sources.
absl::StatusOr<v1::CommitRange> NewCommits(const v1::JobSpec& spec, const std::string& source,
                                           ProgramSources& sources);

}  // namespace leitai
