#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/job_workers.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/roster.h"
#include "coordinator/core/verifier.h"
#include "coordinator/store/job_locks.h"

namespace leitai {

struct FleetOptions {
  // The coordinator belongs to one command, which started all the workers that it will ever have.
  // So a job that they cannot take fails, where otherwise it would wait; and they are all one
  // machine, to which labels, quarantine and second opinions do not apply.
  bool is_private = false;
  // A worker that is silent for this long is taken for lost.
  Duration silence_limit = 20s;
  // How long a job that has failed on every worker that tried it, and that none has played, waits
  // for a worker that is fit.
  Duration fit_worker_wait = 30s;
  // The share of reproducible units that a second worker plays again, and what chooses them.
  double verified_share = 0.01;
  uint64_t secret_seed = 0;
  // Told the name of each worker that falls silent.
  std::function<void(const std::string&)> on_silent_worker;
};

// Plays the jobs that this process owns: speaks the Fleet protocol, checks and stores results, and
// acknowledges them once they are on disk. Reads no clock. Not thread-safe.
class Dispatcher {
 public:
  // `on_job_stopped` is called whenever a job leaves the dispatcher.
  Dispatcher(Store& store, FleetOptions options, std::function<void()> on_job_stopped);

  // Jobs, in dispatcher.cc.

  // The ledger must be loaded for play, and running. Any change to it is saved before the job's
  // next result. The lock is held until the job has left.
  absl::Status Start(Ledger ledger, std::shared_ptr<JobLock> lock);

  // Each of these changes returns false if the job is not here, and has no effect if it fails.

  // Saves the job in this state, and takes it from its workers.
  absl::StatusOr<bool> Withdraw(JobId id, v1::JobState state);
  // Has others play the worker's units again.
  absl::StatusOr<bool> Discard(JobId id, const std::string& worker);
  absl::StatusOr<bool> Place(JobId id, const v1::Placement& placement);

  std::optional<v1::Job> Describe(JobId id, Detail detail) const;

  // Does all that is due: commits, leases and sends. Gives the time of the next call, unless
  // something happens before.
  TimePoint Settle(TimePoint now);

  // Saves what it can, and leaves the jobs to be taken up again.
  void Shutdown();

  // What workers send, in intake.cc.

  void Connect(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now);
  void Receive(WorkerId id, const v1::WorkRequest& request, TimePoint now);
  void Disconnect(WorkerId id);
  // Ends the worker's stream, and tells it why.
  void Dismiss(WorkerId id, const absl::Status& cause);

  // What operators do and see, in oversight.cc.

  absl::Status LoadQuarantine();
  absl::Status Quarantine(const std::string& worker);
  absl::Status Release(const std::string& worker);
  std::vector<v1::Worker> Workers(TimePoint now) const;
  FleetFigures Figures() const;

 private:
  struct Running {
    bool is_running() const { return ledger.stored().state == v1::JOB_STATE_RUNNING; }

    Ledger ledger;
    std::shared_ptr<JobLock> lock;
    Verifier verifier;
    JobWorkers workers;
    // By unit: the machine whose record of it was refused.
    std::map<uint64_t, std::string> refused_records;
    // The causes against machines whose records were shown to be wrong, by name.
    std::map<std::string, std::string> to_exclude;
    // The newest causes for which a worker did not get the job, and an attempt came to nothing.
    std::string refusal;
    std::string mishap;
    // The newest cause for which a worker failed at it.
    std::string failure;
    // The workers whose declining or failure is in the report.
    std::set<std::string> decliners;
    // It has a new profile or epoch, which must be on disk before any game that was played under
    // it.
    bool has_unsaved_spec = false;
    bool has_new_results = false;
    // Some worker has played it, which shows that its set-up works.
    bool was_played = false;
    bool is_due_for_review = false;
  };

  // A result that is not yet on disk.
  struct Pending {
    WorkerId worker;
    v1::LeaseId lease;
    // Absent if it is not wanted.
    std::optional<Attempt> attempt;
  };

  // Null unless the job is running.
  Running* Find(JobKey key);
  std::optional<JobKey> KeyOf(JobId id) const;
  // Gives the ledger's job to the scheduler, and takes it back from there and from its workers.
  void Schedule(Running& job, std::vector<uint64_t> complete);
  void Unschedule(JobKey key);
  std::string WhyWaiting(const Running& job) const;
  // Marks a job as ended. It leaves the dispatcher once that is on disk.
  void End(Running& job, v1::JobState state, const std::string& error = "");
  void CheckWorkers(TimePoint now);
  absl::Status Persist(bool save_totals);
  absl::Status CommitResults();
  absl::Status CountResults(Running& job);
  void SendDecisions(TimePoint now);

  absl::Status Greet(WorkerId id, const v1::Hello& hello);
  // Why the worker may not play the job; empty if it may.
  std::string Objection(const v1::Worker& worker, const Running& job) const;
  void Offer(WorkerId id, Running& job);
  // Returns whether what the worker found is what the job now holds.
  static bool TakeExaminations(Running& job, const v1::Answer& answer);
  void TakeAnswer(WorkerId id, const v1::Answer& answer);
  absl::Status TakeDelivery(WorkerId id, const v1::Delivery& delivery);
  absl::Status Refuse(WorkerId id, Running& job, const Lease& lease, const absl::Status& cause);
  // What a sound result is stored as, if it is stored.
  std::optional<v1::AttemptStatus> Weigh(WorkerId id, Running& job, const v1::Delivery& delivery);
  void TakeRelease(WorkerId id, const v1::Release& release);

  // What becomes of workers that are unfit for a job, in fitness.cc.
  void TakeFailure(WorkerId id, Running& job, const v1::Answer& answer);
  // Offers the job again to those that failed at it, or fails it if none can play it.
  void ReviewFailures(Running& job);
  void ReviewForfeits(Running& job);
  // The causes for which machines are to be excluded, by name.
  std::map<std::string, std::string> FindUnfit(const Running& job, bool job_ends) const;
  // Discards the machines' units, and starts the job again without them. A machine without a cause
  // is the operator's choice.
  absl::Status Exclude(Running& job, const std::map<std::string, std::string>& causes);

  void Isolate(const std::string& worker, const std::string& cause);

  Store& store_;
  FleetOptions options_;
  std::function<void()> on_job_stopped_;
  Scheduler scheduler_;
  Roster roster_;
  Random random_;
  std::map<JobKey, Running> jobs_;
  std::vector<Pending> pending_;
  // The causes by the workers' names, and the names that are not yet on disk.
  std::map<std::string, std::string> quarantine_;
  std::set<std::string> unsaved_quarantine_;
  // The workers that take turns for their cores with other processes.
  std::set<WorkerId> sharing_cores_;
  FleetCounters counters_;
  std::deque<GamesAtTime> recent_games_;
  // Why nothing can be stored at the moment.
  absl::Status store_failure_;
  // The latest time that it was told.
  TimePoint now_;
  TimePoint next_commit_;
  TimePoint next_round_;
};

}  // namespace leitai
