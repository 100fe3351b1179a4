#include "coordinator/core/quarantine.h"

#include <string>

#include "base/encoding.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/text.h"

namespace leitai {

absl::Status Quarantine::Load() {
  ASSIGN_OR_RETURN(fleet_.quarantined, store_.Quarantined());
  return absl::OkStatus();
}

absl::Status Quarantine::Impose(const std::string& worker) {
  if (worker.empty() || Printable(worker, 200) != worker)
    return BadInput("{} is not a worker's name", Quoted(worker));
  const std::string cause = "an operator put it there";
  RETURN_IF_ERROR(store_.Quarantine(worker, cause));
  Isolate(worker, cause);
  return absl::OkStatus();
}

absl::Status Quarantine::Release(const std::string& worker) {
  if (!fleet_.quarantined.contains(worker))
    return BadInput("no worker {} is in quarantine", Quoted(worker));
  RETURN_IF_ERROR(store_.Release(worker));
  fleet_.quarantined.erase(worker);
  unsaved_.erase(worker);
  LogInfo({"worker_released", {}, worker}, "worker {} is released", worker);
  for (const auto& [id, member] : fleet_.roster.members()) {
    if (member.facts.name() != worker) continue;
    fleet_.roster.MessageTo(id).set_notice("this worker is released from quarantine");
    for (auto& [key, job] : jobs_) jobs_.Offer(id, job);
  }
  return absl::OkStatus();
}

void Quarantine::Isolate(const std::string& worker, const std::string& cause) {
  if (!fleet_.quarantined.emplace(worker, cause).second) return;
  unsaved_.insert(worker);
  LogWarning({"worker_quarantined", {}, worker}, "worker {} is put in quarantine: {}", worker,
             cause);
  for (const auto& [id, member] : fleet_.roster.members()) {
    if (member.facts.name() != worker) continue;
    fleet_.roster.MessageTo(id).set_notice("this worker is in quarantine: " + cause);
    for (auto& [key, job] : jobs_) {
      fleet_.scheduler.Decline(id, key);
      jobs_.Offer(id, job);
    }
  }
}

absl::Status Quarantine::Write() {
  for (const std::string& name : unsaved_)
    RETURN_IF_ERROR(store_.Quarantine(name, fleet_.quarantined.at(name)));
  return absl::OkStatus();
}

}  // namespace leitai
