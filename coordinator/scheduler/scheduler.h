#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/time.h"
#include "coordinator/scheduler/unit_table.h"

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
  // If set, no lease reaches this far past the prefix, and a counted unit cannot be played again.
  std::optional<uint64_t> lookahead;
  // No lease reaches this unit.
  uint64_t horizon = UINT64_MAX;
  // As v1::Placement's.
  int priority = 0;
  int share = 1;
};

// Decides which worker plays which units. Does no I/O and reads no clock. Calls about a worker or
// job that it does not know do nothing. Not thread-safe.
class Scheduler {
 public:
  // Leases reach at least this many units past the first that is missing.
  static constexpr uint64_t kMinWindow = 4096;
  // A unit that was on this many lost workers is then played alone, so that it alone is to blame.
  static constexpr int kStrikesBeforeAlone = 2;
  static constexpr int kStrikesBeforeFailure = 5;

  struct Decisions {
    std::vector<Grant> granted;
    std::vector<Grant> revoked;
    // Those of the granted that take the place of a lost or void attempt.
    std::vector<Lease> replacements;
    // Units that keep killing, hanging or defeating their workers.
    std::vector<Lease> hopeless;
  };

  struct JobLoad {
    int workers = 0;
    uint64_t open = 0;
    uint64_t leased = 0;
    std::optional<Duration> unit_time;
  };

  enum class Blame : uint8_t { kNone, kUnit };

  Scheduler() = default;
  // A worker holds about `horizon` of work beyond what it plays, so that no slot waits for us.
  explicit Scheduler(Duration horizon) : horizon_(horizon) {}

  void AddJob(JobKey key, JobTerms terms);
  void RemoveJob(JobKey key);
  void Place(JobKey key, int priority, int share);
  // All units below `prefix` are now counted.
  void Advance(JobKey key, uint64_t prefix, uint64_t horizon = UINT64_MAX);

  // Workers with one `machine` do not check each other's results.
  void AddWorker(WorkerId id, int slots, uint64_t machine = 0);
  // The worker is lost, and its leases are issued again.
  void RemoveWorker(WorkerId id);
  // Call it for each message, which shows that the worker's link works.
  void Hear(WorkerId id);
  // Call it as a worker joins. If it still `has_job` from an earlier connection, then only its link
  // was lost, and the units that it held are not to blame.
  void Return(WorkerId id, JobKey key, bool has_job);
  // The worker gets no more leases, and keeps those that it has.
  void Retire(WorkerId id);

  // Whether the worker takes the job. One that no longer does loses its leases of it.
  void Accept(WorkerId id, JobKey key);
  void Decline(WorkerId id, JobKey key);
  // The worker gets no more leases of the job until it accepts it again, and keeps those it has.
  void StopGranting(WorkerId id, JobKey key);

  // Restores a lease from the worker's earlier connection, unless the unit has moved on since.
  bool Reclaim(WorkerId id, const Lease& lease);

  // Takes a lease back unplayed.
  void Release(WorkerId id, const Lease& lease, Blame blame);

  // Returns whether this result is the one that counts for its unit. That is true once at most.
  bool Complete(WorkerId id, const Lease& lease, Duration took);

  // Has another machine play the unit that this worker has just completed. Returns false if there
  // is no other worker, or too many such checks are waiting.
  bool PlayAgain(WorkerId id, const Lease& lease);
  // Returns whether the lease is such a check, which is then over.
  bool CompleteCheck(WorkerId id, const Lease& lease);

  // Leases the lowest open units to workers with room, and gives all that was decided since the
  // last call. Call it every second or more often, so that stragglers are noticed.
  Decisions Decide(TimePoint now = {});

  JobLoad LoadOf(JobKey key) const;
  size_t LeasesOf(WorkerId id) const;

 private:
  struct Holding {
    WorkerId worker = 0;
    TimePoint since;
    // Those that the worker really gives it.
    int slots = 1;
  };

  // A complete unit that is to be played again.
  struct Check {
    uint64_t first_machine = 0;
    uint64_t attempt = 0;
    bool leased = false;
  };

  struct Job {
    JobTerms terms;
    UnitTable units;
    // A unit has two while it is raced.
    std::map<Lease, Holding> leases;
    std::map<uint64_t, Check> checks;
    // The units that got a strike when a machine's worker was lost, until that machine is back.
    std::map<uint64_t, std::vector<uint64_t>> struck_by_machine;
    // Of the workers that accept it.
    int workers = 0;
    int64_t fleet_slots = 0;
    std::map<uint64_t, int> workers_by_machine;
    // Those of them that had a free slot, and nothing to play.
    std::set<WorkerId> idle;
    std::optional<Duration> unit_time;
    int64_t leased_slots = 0;
    // The slot-seconds that it has had, over its share.
    double used = 0;
  };

  struct Worker {
    int slots = 1;
    uint64_t machine = 0;
    // The number of its latest message.
    uint64_t heard_at = 0;
    // The slots that its leases would take all at once.
    int64_t load = 0;
    std::set<JobKey> jobs;
    std::set<Lease> leases;
    // It plays a suspect unit, and gets no other meanwhile.
    bool isolated = false;
    bool retired = false;
  };

  Job* FindJob(JobKey key);
  Worker* FindWorker(WorkerId id);
  void Attach(WorkerId id, const Lease& lease);
  void Detach(Job& job, Lease lease);
  static std::vector<Lease> LeasesOfUnit(const Job& job, const Lease& lease);
  void Charge(Job& job, Duration took, int slots);

  // The policy, in granting.cc.
  static uint64_t Window(const Job& job);
  // Grants what the worker has room for: for its free slots, or with `ahead` for its reserve.
  void Fill(WorkerId id, bool ahead);
  std::optional<Lease> ChooseWork(WorkerId id, const Worker& worker, bool ahead);
  std::optional<uint64_t> UnitFor(WorkerId id, const Worker& worker, Job& job, bool ahead);
  static bool IsForAnotherWorker(const Worker& worker, Job& job, uint64_t number);
  std::optional<uint64_t> OverdueUnit(WorkerId id, Job& job) const;
  bool HasRoom(const Worker& worker, const Job& job, bool ahead) const;
  // Returns false if the worker must first run out of work.
  bool GrantUnit(WorkerId id, Worker& worker, Lease lease);

  Duration horizon_ = 250ms;
  std::map<JobKey, Job> jobs_;
  std::unordered_map<WorkerId, Worker> workers_;
  int64_t slots_ = 0;
  uint64_t messages_ = 0;
  // The longest of the jobs' unit times, which stands in for one that is not yet known.
  Duration longest_unit_ = 1s;
  // Those that may have gained room since the last decision.
  std::set<WorkerId> hungry_;
  // The one worker that is running out of work so as to play a suspect unit alone.
  std::optional<WorkerId> draining_;
  TimePoint now_;
  TimePoint last_sweep_;
  Decisions decisions_;
};

}  // namespace leitai
