#include "coordinator/core/result_writer.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace leitai {

absl::Status ResultWriter::Commit() {
  const bool has_incidents = std::ranges::any_of(
      jobs_, [](const auto& entry) { return entry.second.ledger.has_unsaved_incidents(); });
  if (pending_.empty() && !quarantine_.has_unsaved() && !has_incidents) return absl::OkStatus();
  RETURN_IF_ERROR(store_.Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(quarantine_.Write());
    for (const Pending& pending : pending_) {
      if (pending.attempt) RETURN_IF_ERROR(store_.AddAttempt(*pending.attempt));
    }
    for (const auto& [key, job] : jobs_) RETURN_IF_ERROR(job.ledger.WriteIncidents(store_));
    return absl::OkStatus();
  }));
  quarantine_.MarkSaved();
  for (auto& [key, job] : jobs_) job.ledger.MarkIncidentsSaved();
  ++fleet_.counters.commits;

  for (Pending& pending : std::exchange(pending_, {})) {
    if (pending.attempt) fleet_.counters.games += pending.attempt->games.size();
    fleet_.roster.Acknowledge(pending.worker, std::move(pending.lease));
  }
  return absl::OkStatus();
}

}  // namespace leitai
