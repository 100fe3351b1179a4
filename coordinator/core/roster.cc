#include "coordinator/core/roster.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/encoding.h"
#include "base/status.h"
#include "base/time.h"
#include "job/spec/setup.h"
#include "proto/wire/convert.h"

namespace leitai {

void Roster::Add(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now) {
  members_[id] = {.link = std::move(link), .connected = now, .last_heard = now, .last_sent = now};
}

void Roster::Remove(WorkerId id) {
  members_.erase(id);
  with_messages_.erase(id);
}

Roster::Member* Roster::Find(WorkerId id) {
  const auto found = members_.find(id);
  return found == members_.end() ? nullptr : &found->second;
}

absl::Status Roster::Greet(WorkerId id, const v1::Hello& hello) {
  constexpr size_t kMaxFactLength = 100;
  if (hello.protocol_version() != kProtocolVersion) {
    return absl::FailedPreconditionError(fmt::format(
        "the worker is Leitai {} with protocol {}, and the coordinator is Leitai {} with protocol "
        "{}; run the same release on both",
        Printable(hello.version(), kMaxFactLength), hello.protocol_version(), LeitaiVersion(),
        kProtocolVersion));
  }
  if (hello.name().empty() || hello.slots() < 1 || std::cmp_greater(hello.slots(), kMaxSlots)) {
    return BadInput("a worker needs a name, and from 1 to {} slots", kMaxSlots);
  }
  RETURN_IF_ERROR(CheckLabels({hello.labels().begin(), hello.labels().end()}));
  Member& member = members_.at(id);
  member.runs_programs = hello.runs_programs();
  v1::Worker& facts = member.facts;
  facts.set_name(Printable(hello.name(), kMaxFactLength));
  facts.set_version(Printable(hello.version(), kMaxFactLength));
  facts.set_cpu(Printable(hello.cpu(), kMaxFactLength));
  facts.set_slots(hello.slots());
  *facts.mutable_labels() = hello.labels();
  facts.mutable_connect_time()->set_seconds(std::time(nullptr));
  member.link->Describe(facts);
  return absl::OkStatus();
}

std::vector<WorkerId> Roster::Greeted() const {
  std::vector<WorkerId> ids;
  for (const auto& [id, member] : members_) {
    if (!member.facts.name().empty()) ids.push_back(id);
  }
  return ids;
}

v1::WorkResponse& Roster::MessageTo(WorkerId id) {
  with_messages_.insert(id);
  return members_.at(id).outgoing;
}

void Roster::Acknowledge(WorkerId id, v1::LeaseId lease) {
  Member* member = Find(id);
  if (member == nullptr) return;
  *member->outgoing.add_acknowledged() = std::move(lease);
  if (member->leaving) with_messages_.insert(id);
}

void Roster::HastenAcknowledgements() {
  for (const auto& [id, member] : members_) {
    if (!member.outgoing.acknowledged().empty()) with_messages_.insert(id);
  }
}

void Roster::SendMessages(TimePoint now) {
  for (const WorkerId id : with_messages_) {
    Member& member = members_.at(id);
    member.link->Send(std::exchange(member.outgoing, {}));
    member.last_sent = now;
  }
  with_messages_.clear();
}

std::vector<WorkerId> Roster::CheckSilence(TimePoint now, Duration limit, Duration period) {
  const Duration gap = now - std::exchange(last_check_, now).value_or(now);
  const Duration excused = gap > 2 * period ? gap - period : Duration::zero();
  std::vector<WorkerId> silent;
  for (auto& [id, member] : members_) {
    member.last_heard = std::min(member.last_heard + excused, now);
    if (now - member.last_heard > limit) silent.push_back(id);
    if (!member.facts.name().empty() && now - member.last_sent > limit / 4)
      with_messages_.insert(id);
  }
  return silent;
}

}  // namespace leitai
