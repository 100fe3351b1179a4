#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/time.h"

namespace leitai {

using WorkerId = uint64_t;
using JobKey = uint64_t;

struct Lease {
  JobKey job = 0;
  uint64_t unit = 0;
  uint64_t attempt = 0;

  auto operator<=>(const Lease&) const = default;
};

struct Grant {
  WorkerId worker = 0;
  Lease lease;

  bool operator==(const Grant&) const = default;
};

// What the scheduler needs to know of a job.
struct JobTerms {
  uint64_t units = 0;
  // All units below `prefix` are complete, and so are those in `complete`.
  uint64_t prefix = 0;
  std::vector<uint64_t> complete;
  // Higher each time that the job is loaded, which keeps attempt numbers from being used again.
  uint32_t epoch = 0;
  // Any attempt's result will do. Otherwise only the newest attempt's counts, for the first of two
  // to finish would more often be the shorter game.
  bool reproducible = false;
  // The worker's slots that a unit takes.
  int slots = 1;
};

// Decides which worker plays which units. Does no I/O and reads no clock. Calls about a worker or
// job that it does not know do nothing. Not thread-safe.
class Scheduler {
 public:
  // Leases reach at least this many units past the first that is missing.
  static constexpr uint64_t kLeastWindow = 4096;
  // A unit that was on this many lost workers is then played alone, so that it alone is to blame.
  static constexpr int kStrikesBeforeAlone = 2;
  static constexpr int kStrikesBeforeFailure = 5;

  struct Decisions {
    std::vector<Grant> granted;
    std::vector<Grant> revoked;
    // Units that keep killing, hanging or defeating their workers.
    std::vector<Lease> hopeless;
  };

  enum class Blame : uint8_t { kNone, kUnit };

  void AddJob(JobKey key, const JobTerms& terms);
  void RemoveJob(JobKey key);
  // All units below `prefix` are now counted.
  void Advance(JobKey key, uint64_t prefix);

  void AddWorker(WorkerId id, int slots);
  // The worker is lost, and its leases are issued again.
  void RemoveWorker(WorkerId id);

  // Whether the worker takes the job. One that no longer does loses its leases of it.
  void Accept(WorkerId id, JobKey key);
  void Decline(WorkerId id, JobKey key);

  // Restores a lease from the worker's earlier connection, unless the unit has moved on since.
  bool Reclaim(WorkerId id, const Lease& lease);

  // Takes a lease back unplayed.
  void Release(WorkerId id, const Lease& lease, Blame blame);

  // Returns whether this result is the one that counts for its unit. That is true once at most.
  bool Complete(WorkerId id, const Lease& lease, Duration took);

  // Leases the lowest open units to workers with room, and gives all that was decided since the
  // last call.
  Decisions Decide();

  int AcceptingWorkers(JobKey key) const;

 private:
  struct Unit {
    enum class State : uint8_t { kOpen, kLeased, kComplete };

    State state = State::kOpen;
    int strikes = 0;
    uint64_t attempt = 0;
    WorkerId worker = 0;
  };

  struct Job {
    JobTerms terms;
    // Those from the prefix on that were ever leased or complete.
    std::map<uint64_t, Unit> units;
    // Those that were leased and are open again.
    std::set<uint64_t> reopened;
    // No unit below it is untouched.
    uint64_t fresh = 0;
    uint64_t leased = 0;
    // Of the workers that accept it.
    int workers = 0;
    int64_t fleet_slots = 0;
    std::optional<Duration> unit_time;
  };

  struct Worker {
    int slots = 1;
    // The slots that its leases would take all at once.
    int64_t load = 0;
    std::set<JobKey> jobs;
    std::set<Lease> leases;
    // It plays a suspect unit, and gets no other meanwhile.
    bool isolated = false;
  };

  Job* FindJob(JobKey key);
  Worker* FindWorker(WorkerId id);
  static std::optional<uint64_t> LowestOpenUnit(Job& job);
  static bool HasRoom(const Worker& worker, const Job& job, bool ahead);
  // Returns whether it granted a lease.
  bool GrantOne(WorkerId id, Worker& worker, bool ahead);
  void Attach(WorkerId id, const Lease& lease);
  void Detach(Job& job, const Lease& lease);

  std::map<JobKey, Job> jobs_;
  std::unordered_map<WorkerId, Worker> workers_;
  // Those that may have room.
  std::set<WorkerId> hungry_;
  // The one worker that is running out of work so as to play a suspect unit alone.
  std::optional<WorkerId> draining_;
  Decisions decisions_;
};

}  // namespace leitai
