#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace leitai {

// Which of one job's units are open, leased or complete, and each one's newest attempt. It holds
// only those between the counted prefix and the furthest lease. Not thread-safe.
class UnitTable {
 public:
  struct Unit {
    enum class State : uint8_t { kOpen, kLeased, kComplete };

    State state = State::kOpen;
    // Its newest attempt was lost or void.
    bool lost = false;
    // The machine of each attempt that was void, or whose worker was lost and has not come back.
    std::vector<uint64_t> strikes;
    // When a worker that held it was last lost, by the scheduler's count of messages.
    uint64_t lost_at = 0;
    uint64_t attempt = 0;
  };

  // Of `units` in all, those below `prefix` and those in `complete` are complete. Attempts are
  // numbered above those of every lower `epoch`.
  UnitTable(uint64_t units, uint64_t prefix, std::vector<uint64_t> complete, uint32_t epoch);

  // All units below `prefix` are now counted.
  void Advance(uint64_t prefix);

  // The lowest open unit, if it is within `window` of the prefix.
  std::optional<uint64_t> LowestOpen(uint64_t window);

  // Null for a unit that has had no attempt that we know of, or is counted.
  Unit* Find(uint64_t number);

  // Whether this could be an attempt from before the job was loaded, at a unit that is still open.
  bool MayAdopt(uint64_t number, uint64_t attempt) const;

  // Higher than any before it.
  uint64_t NextAttempt(uint64_t number);

  void MarkLeased(uint64_t number, uint64_t attempt);
  void MarkOpen(uint64_t number);
  void MarkComplete(uint64_t number);

  // The units that are neither leased nor complete; near enough, after a restart.
  uint64_t open() const;

 private:
  uint64_t total_;
  uint64_t prefix_;
  uint32_t epoch_;
  // No unit below it is untouched.
  uint64_t fresh_;
  // Those from `fresh_` on that were complete when the job was loaded, the lowest last.
  std::vector<uint64_t> complete_ahead_;
  std::map<uint64_t, Unit> units_;
  // Those that were leased and are open again.
  std::set<uint64_t> reopened_;
};

}  // namespace leitai
