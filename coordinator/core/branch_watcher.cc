#include "coordinator/core/branch_watcher.h"

#include <chrono>
#include <utility>

#include "base/pause.h"
#include "base/system/log.h"
#include "job/versions/commit_range.h"

namespace leitai {
namespace {

constexpr Duration kFolderInterval = 1s;
// Another host is asked less often, and so is a repository that could not be read.
constexpr Duration kRemoteInterval = 30s;

}  // namespace

std::string BranchWatcher::Trouble(JobId id) {
  const MutexLock lock(mutex_);
  return troubles_.contains(id) ? troubles_[id] : "";
}

void BranchWatcher::Run(const std::stop_token& stop) {
  while (Pause(stop, kFolderInterval)) {
    std::map<JobId, TimePoint> before = std::exchange(next_looks_, {});
    for (const auto& [id, spec] : jobs_.Followers()) {
      next_looks_[id] = before[id];
      if (Now() < before[id] || stop.stop_requested()) continue;
      const absl::Status looked = Look(id, spec);
      {
        const MutexLock lock(mutex_);
        troubles_[id] = MessageOf(looked);
      }
      if (!looked.ok())
        LogWarning({"branch_not_read", id}, "job {} cannot read its branch: {}", id,
                   MessageOf(looked));
      const std::string& repository = spec.engines(0).program().bundle().repository();
      if (!looked.ok() || (IsGitUrl(repository) && !repository.starts_with("file:")))
        next_looks_[id] = Now() + kRemoteInterval;
    }
  }
}

absl::Status BranchWatcher::Look(JobId id, const v1::JobSpec& spec) {
  ProgramSources sources;
  ASSIGN_OR_RETURN(const v1::CommitRange gained,
                   NewCommits(spec, FollowedSource(spec, !is_daemon_), sources));
  if (gained.commits().empty()) return absl::OkStatus();
  for (const v1::Commit& commit : gained.commits()) {
    RETURN_IF_ERROR(folder_.files().Add(commit.sha256(), [&](const ChunkSink& sink) {
      return ReadChunks(sources.PathOf(commit.sha256()), sink);
    }));
  }
  return jobs_.AddCommits(id, gained);
}

}  // namespace leitai
