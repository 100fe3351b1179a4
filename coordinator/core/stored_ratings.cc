#include "coordinator/core/stored_ratings.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/core/ledger.h"
#include "job/ratings/rating_lists.h"
#include "job/spec/remark.h"

namespace leitai {
namespace {

// A workflow stands for its jobs.
absl::StatusOr<std::set<JobId>> JobsToRate(Store& store, const v1::GetRatingsRequest& request) {
  if (request.ids().empty()) {
    ASSIGN_OR_RETURN(const std::vector<JobId> all, store.JobIds());
    return std::set(all.begin(), all.end());
  }
  std::set<JobId> ids;
  for (const JobId named : request.ids()) {
    ASSIGN_OR_RETURN(const StoredJob job, store.FindJob(named));
    ASSIGN_OR_RETURN(const std::vector<StoredStep> steps, store.Steps(job.id));
    ids.insert(job.id);
    for (const StoredStep& step : steps) ids.insert(step.id);
  }
  return ids;
}

absl::Status AddToPool(Store& store, JobId id, RatingPool& pool) {
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kRead));
  std::optional<std::vector<PairingResults>> pairings = ledger.job().RatedPairings();
  if (!pairings) {
    RETURN_IF_ERROR(ledger.CountAgain(store));
    pairings = ledger.job().RatedPairings();
  }
  if (!pairings || pairings->empty()) return absl::OkStatus();
  const StoredJob& job = ledger.stored();
  if (job.state == v1::JOB_STATE_FAILED) return Broken("it is broken");
  pool.Add({id, job.spec, job.parent != 0}, *pairings);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::GetRatingsResponse> RateStoredJobs(Store& store,
                                                      const v1::GetRatingsRequest& request) {
  ASSIGN_OR_RETURN(const std::set<JobId> ids, JobsToRate(store, request));
  RatingPool pool;
  std::vector<v1::Remark> warnings;
  for (const JobId id : ids) {
    absl::Status added = AddToPool(store, id, pool);
    if (IsShortage(added)) return added;
    // One that has just been deleted is no loss.
    if (added.ok() || absl::IsNotFound(added)) continue;
    warnings.push_back(Warning("job_not_rated", "job {subject} is left out: {text}",
                               {{"subject", std::to_string(id)}, {"text", MessageOf(added)}}));
  }
  ASSIGN_OR_RETURN(v1::GetRatingsResponse ratings, pool.Rate(request.anchor()));
  ratings.mutable_remarks()->Assign(warnings.begin(), warnings.end());
  return ratings;
}

}  // namespace leitai
