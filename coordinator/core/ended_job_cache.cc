#include "coordinator/core/ended_job_cache.h"

#include <memory>

#include "coordinator/core/ledger.h"

namespace leitai {

absl::StatusOr<std::shared_ptr<const v1::Job>> EndedJobCache::Get(Store& store,
                                                                  const StoredStep& step) {
  constexpr size_t kMaxEntries = 20'000;
  {
    const MutexLock lock(mutex_);
    if (const auto kept = entries_.find(step.id);
        kept != entries_.end() && kept->second.stamp == step.stamp)
      return kept->second.job;
  }
  // If the job has changed since the stamp was read, the next call reads it again.
  ASSIGN_OR_RETURN(const Ledger ledger, Ledger::Load(store, step.id, Ledger::Use::kRead));
  auto job = std::make_shared<const v1::Job>(ledger.Describe(Detail::kResults));
  const MutexLock lock(mutex_);
  if (entries_.size() == kMaxEntries) entries_.clear();
  entries_[step.id] = {step.stamp, job};
  return job;
}

}  // namespace leitai
