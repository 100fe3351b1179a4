#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/time.h"
#include "coordinator/scheduler/scheduler.h"

namespace leitai {

// How the connected workers that try one job are faring: who plays it, who failed and may try
// again, and who must wait for others. Workers with one name are one machine. Reads no clock.
class JobWorkers {
 public:
  void NoteOffer(WorkerId id, const std::string& name, TimePoint now);
  // Returns whether it is to get leases.
  bool NoteAcceptance(WorkerId id, const std::string& name);
  void NoteFailure(WorkerId id, TimePoint now);
  void NoteResult(WorkerId id, const std::string& name, bool has_forfeit);
  void Remove(WorkerId id) { members_.erase(id); }

  bool Has(WorkerId id) const { return members_.contains(id); }
  bool HasAccepted(WorkerId id) const;
  bool has_seen_forfeit() const { return !streaks_.empty(); }
  std::optional<TimePoint> first_failure() const { return first_failure_; }

  // The machines that play the job, or are on their first try at it.
  std::set<std::string> ActiveMachines() const;

  // When the earliest of the workers that are still preparing the job was offered it.
  std::optional<TimePoint> PreparingSince() const;

  // The workers that failed, and are now to be offered the job again.
  std::vector<WorkerId> DueForRetry(TimePoint now) const;

  // Forfeits are quick, so a machine that has nothing else would take most of the job before others
  // could be compared with it. It is held back until they have played some units. Gives the workers
  // for which that has changed, each with whether it is now held.
  std::vector<std::pair<WorkerId, bool>> ReviewHolds();

  // The name of a machine that is held back; empty if there is none.
  std::string HeldMachine() const;

 private:
  enum class State : uint8_t { kPreparing, kPlaying, kHeld, kFailed };

  struct Member {
    std::string name;
    State state = State::kPreparing;
    // Since its last result.
    int failures = 0;
    TimePoint offered;
    TimePoint retry;
  };

  std::map<WorkerId, Member> members_;
  std::optional<TimePoint> first_failure_;
  uint64_t results_ = 0;
  // For each machine that has had a forfeit: its latest units in a row that had one.
  std::map<std::string, uint64_t> streaks_;
  bool holds_any_ = false;
};

}  // namespace leitai
