#include "coordinator/core/worker_sessions.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/str_join.h>
#include <google/protobuf/arena.h>

#include "base/status.h"
#include "base/system/log.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/core/result_checker.h"
#include "coordinator/core/roster.h"
#include "coordinator/scheduler/scheduler.h"
#include "leitai/store/v1/unparsed.pb.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "proto/wire/convert.h"

namespace leitai {

void WorkerSessions::Connect(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now) {
  link->ReadNext();
  fleet_.roster.Add(id, std::move(link), now);
}

void WorkerSessions::Receive(WorkerId id, const std::string& bytes, TimePoint now) {
  Roster::Member* member = fleet_.roster.Find(id);
  if (member == nullptr) return;
  google::protobuf::Arena arena(arena_block_.data(), arena_block_.size());
  v1::WorkRequest& request = *v1::WorkRequest::default_instance().New(&arena);
  auto& unparsed = *store::v1::UnparsedRequest::default_instance().New(&arena);
  if (!request.ParseFromString(bytes) || !unparsed.ParseFromString(bytes))
    return Dismiss(id, BadInput("its message cannot be parsed"));
  member->last_heard = fleet_.now = now;
  fleet_.scheduler.Hear(id);
  absl::Status status =
      member->facts.name().empty() ? Greet(id, request.hello()) : absl::OkStatus();
  if (!status.ok()) return Dismiss(id, status);
  for (int i = 0; i < request.deliveries_size(); ++i) {
    status.Update(checker_.TakeDelivery(id, request.deliveries(i),
                                        absl::StrJoin(unparsed.deliveries(i).result_parts(), "")));
  }
  if (!status.ok()) return Dismiss(id, status);
  for (const v1::Release& release : request.releases()) checker_.TakeRelease(id, release);
  for (const v1::Answer& answer : request.answers()) fitness_.TakeAnswer(id, answer);
  if (request.leaving()) {
    member->leaving = true;
    // It waits for the acknowledgements that were kept back.
    fleet_.roster.MessageTo(id);
    fleet_.scheduler.Retire(id);
    for (auto& [key, job] : jobs_) job.workers.Remove(id);
  }
  if (request.has_shares_cores()) fleet_.sharing_cores.erase(id);
  if (request.shares_cores() && !IsOwnDoing()) fleet_.sharing_cores.insert(id);
  member->link->ReadNext();
}

bool WorkerSessions::IsOwnDoing() const {
  return fleet_.options.is_private && fleet_.roster.members().size() > 1 &&
         std::ranges::any_of(
             jobs_, [](const auto& job) { return job.second.ledger.setup().workload.alone(); });
}

void WorkerSessions::Disconnect(WorkerId id) {
  const Roster::Member* member = fleet_.roster.Find(id);
  if (member == nullptr) return;
  const std::string& name = member->facts.name();
  if (!name.empty()) LogInfo({"worker_left", {}, name}, "worker {} has gone", name);
  fleet_.scheduler.RemoveWorker(id);
  for (auto& [key, job] : jobs_) job.workers.Remove(id);
  fleet_.sharing_cores.erase(id);
  fleet_.roster.Remove(id);
}

void WorkerSessions::Dismiss(WorkerId id, const absl::Status& cause) {
  if (fleet_.roster.Find(id) == nullptr) return;
  const Roster::Member& member = *fleet_.roster.Find(id);
  const std::string& name = member.facts.name();
  LogWarning({"worker_dismissed", {}, name}, "{} is dismissed: {}",
             name.empty() ? "a worker" : "worker " + name, MessageOf(cause));
  member.link->Close(cause);
  Disconnect(id);
}

void WorkerSessions::CheckAll(TimePoint now, Duration period) {
  for (const WorkerId id : fleet_.roster.CheckSilence(now, fleet_.options.silence_limit, period)) {
    if (fleet_.options.on_silent_worker)
      fleet_.options.on_silent_worker(fleet_.roster.Find(id)->facts.name());
    ++fleet_.counters.silent_workers;
    Dismiss(id, absl::UnavailableError("it has been silent for too long"));
  }
  std::vector<std::pair<WorkerId, absl::Status>> revoked;
  for (const auto& [id, member] : fleet_.roster.members()) {
    if (absl::Status status = member.link->CheckToken(); !status.ok())
      revoked.emplace_back(id, std::move(status));
  }
  for (const auto& [id, cause] : revoked) Dismiss(id, cause);
}

absl::Status WorkerSessions::Greet(WorkerId id, const v1::Hello& hello) {
  RETURN_IF_ERROR(fleet_.roster.Greet(id, hello));
  const v1::Worker& worker = fleet_.roster.Find(id)->facts;
  LogInfo({"worker_joined", {}, worker.name()}, "worker {} has joined with {}", worker.name(),
          Count(worker.slots(), "slot"));
  fleet_.scheduler.AddWorker(id, static_cast<int>(worker.slots()), Fingerprint(worker.name()));
  v1::WorkResponse& reply = fleet_.roster.MessageTo(id);
  *reply.mutable_silence_limit() = ToWire(fleet_.options.silence_limit);
  if (const auto found = fleet_.quarantined.find(worker.name());
      found != fleet_.quarantined.end() && !fleet_.options.is_private)
    reply.set_notice("this worker is in quarantine: " + found->second);
  const auto may_play = [&](JobKey key) {
    return jobs_.Find(key) != nullptr && jobs_.Objection(worker, *jobs_.Find(key)).empty();
  };
  for (const JobKey key : hello.jobs()) {
    if (!may_play(key)) reply.add_closed_jobs(key);
  }
  for (const v1::LeaseId& lease : hello.leases()) {
    if (!may_play(lease.job()) || !fleet_.scheduler.Reclaim(id, LeaseOf(lease)))
      *reply.add_revoked() = lease;
  }
  for (auto& [key, job] : jobs_) {
    fleet_.scheduler.Return(id, key, std::ranges::count(hello.jobs(), key) > 0);
    jobs_.Offer(id, job);
  }
  return absl::OkStatus();
}

}  // namespace leitai
