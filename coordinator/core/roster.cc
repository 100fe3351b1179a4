#include "coordinator/core/roster.h"

namespace leitai {

void Roster::Add(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now) {
  members_[id] = {.link = std::move(link), .last_heard = now, .last_sent = now};
}

void Roster::Remove(WorkerId id) {
  members_.erase(id);
  with_messages_.erase(id);
}

Roster::Member* Roster::Find(WorkerId id) {
  const auto found = members_.find(id);
  return found == members_.end() ? nullptr : &found->second;
}

std::vector<WorkerId> Roster::Greeted() const {
  std::vector<WorkerId> ids;
  for (const auto& [id, member] : members_) {
    if (!member.name.empty()) ids.push_back(id);
  }
  return ids;
}

v1::WorkResponse& Roster::MessageTo(WorkerId id) {
  with_messages_.insert(id);
  return members_.at(id).outgoing;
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
    if (!member.name.empty() && now - member.last_sent > limit / 4) with_messages_.insert(id);
  }
  return silent;
}

}  // namespace leitai
