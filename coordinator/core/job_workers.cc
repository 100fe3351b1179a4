#include "coordinator/core/job_workers.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/time.h"

namespace leitai {
namespace {

// The wait before a new try doubles from the first to the longest.
constexpr Duration kFirstRetry = 2s;
constexpr Duration kMaxRetry = std::chrono::minutes(10);
constexpr uint64_t kStreakForHold = 3;
constexpr uint64_t kResultsToCompare = 10;

}  // namespace

void JobWorkers::NoteOffer(WorkerId id, const std::string& name, TimePoint now) {
  Member& member = members_[id];
  member = {.name = name, .failures = member.failures, .offered = now};
}

bool JobWorkers::NoteAcceptance(WorkerId id, const std::string& name) {
  Member& member = members_[id];
  member.name = name;
  if (member.state != State::kHeld) member.state = State::kPlaying;
  return member.state == State::kPlaying;
}

void JobWorkers::NoteFailure(WorkerId id, TimePoint now) {
  if (!first_failure_) first_failure_ = now;
  const auto found = members_.find(id);
  if (found == members_.end() || found->second.state == State::kFailed) return;
  Member& member = found->second;
  // A long build that fails must not take most of the machine's time.
  const Duration took = member.state == State::kPreparing ? now - member.offered : 0s;
  const Duration wait = std::min(kFirstRetry * (1 << std::min(member.failures++, 20)), kMaxRetry);
  member.retry = now + std::max(wait, 4 * took);
  member.state = State::kFailed;
}

void JobWorkers::NoteResult(WorkerId id, const std::string& name, bool has_forfeit) {
  ++results_;
  if (const auto found = members_.find(id); found != members_.end()) found->second.failures = 0;
  if (has_forfeit) {
    ++streaks_[name];
  } else if (const auto found = streaks_.find(name); found != streaks_.end()) {
    found->second = 0;
  }
}

bool JobWorkers::HasAccepted(WorkerId id) const {
  return Has(id) &&
         (members_.at(id).state == State::kPlaying || members_.at(id).state == State::kHeld);
}

std::set<std::string> JobWorkers::ActiveMachines() const {
  std::set<std::string> names;
  for (const auto& [id, member] : members_) {
    if (member.state == State::kPreparing ? member.failures == 0 : member.state != State::kFailed)
      names.insert(member.name);
  }
  return names;
}

std::optional<TimePoint> JobWorkers::PreparingSince() const {
  std::optional<TimePoint> since;
  for (const auto& [id, member] : members_) {
    if (member.state == State::kPreparing && (!since || member.offered < *since))
      since = member.offered;
  }
  return since;
}

std::vector<WorkerId> JobWorkers::DueForRetry(TimePoint now) const {
  std::vector<WorkerId> due;
  if (!first_failure_) return due;
  for (const auto& [id, member] : members_) {
    if (member.state == State::kFailed && now >= member.retry) due.push_back(id);
  }
  return due;
}

std::vector<std::pair<WorkerId, bool>> JobWorkers::ReviewHolds() {
  std::set<std::string> held;
  uint64_t other_results = results_;
  for (const auto& [name, streak] : streaks_) {
    if (streak < kStreakForHold) continue;
    held.insert(name);
    other_results -= streak;
  }
  if (other_results >= kResultsToCompare || held.empty() ||
      std::ranges::includes(held, ActiveMachines())) {
    held.clear();
  }
  std::vector<std::pair<WorkerId, bool>> changes;
  if (!std::exchange(holds_any_, !held.empty()) && held.empty()) return changes;
  for (auto& [id, member] : members_) {
    const bool holds = held.contains(member.name);
    if (member.state != (holds ? State::kPlaying : State::kHeld)) continue;
    member.state = holds ? State::kHeld : State::kPlaying;
    changes.emplace_back(id, holds);
  }
  return changes;
}

std::string JobWorkers::HeldMachine() const {
  if (!holds_any_) return "";
  for (const auto& [id, member] : members_) {
    if (member.state == State::kHeld) return member.name;
  }
  return "";
}

}  // namespace leitai
