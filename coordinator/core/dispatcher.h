#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/time.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/fleet_status.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/quarantine.h"
#include "coordinator/core/result_checker.h"
#include "coordinator/core/result_writer.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/core/worker_fitness.h"
#include "coordinator/core/worker_sessions.h"
#include "coordinator/store/job_locks.h"
#include "coordinator/store/store.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Plays the jobs that this process owns. It starts and ends them, and in each round has results
// committed and counted, and leases sent. Reads no clock. Not thread-safe.
class Dispatcher {
 public:
  // `on_job_stopped` is called whenever a job leaves the dispatcher.
  Dispatcher(Store& store, FleetOptions options, std::function<void()> on_job_stopped);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  WorkerSessions& sessions() { return sessions_; }
  Quarantine& quarantine() { return quarantine_; }

  // The ledger must be loaded for play, and running. Any change to it is saved before the job's
  // next result. The lock is held until the job has left.
  absl::Status Start(Ledger ledger, std::shared_ptr<JobLock> lock);

  // Each of these three returns false if the job is not here, and has no effect if it fails.
  // Saves the job in this state, and takes it from its workers.
  absl::StatusOr<bool> Withdraw(JobId id, v1::JobState state);
  // Has others play the worker's units again.
  absl::StatusOr<bool> Discard(JobId id, const std::string& worker);
  // Gives it the labels of this spec, as CopyLabels does.
  absl::StatusOr<bool> Relabel(JobId id, const v1::JobSpec& labels);

  // Nothing if the job is not here.
  std::optional<v1::Job> Describe(JobId id, Detail detail);
  std::vector<v1::Worker> Workers(TimePoint now) const { return ListWorkers(fleet_, jobs_, now); }
  FleetFigures Figures() const;
  bool TakesOutput(JobKey key) {
    const RunningJob* job = jobs_.Find(key);
    return job != nullptr && job->ledger.setup().workload.makes_file();
  }

  // Does all that is due. Gives the time of the next call, unless something happens before.
  TimePoint Settle(TimePoint now);
  // Saves what it can, and leaves the jobs to be taken up again.
  void Shutdown();

 private:
  // Commits and counts the results, and removes the jobs that have ended.
  absl::Status Persist(bool save_totals);
  absl::Status CommitResults();
  absl::Status CountResults(RunningJob& job);
  void SendDecisions(TimePoint now);

  Store& store_;
  std::function<void()> on_job_stopped_;
  Fleet fleet_;
  RunningJobs jobs_{fleet_};
  Quarantine quarantine_{store_, fleet_, jobs_};
  ResultWriter writer_{store_, fleet_, jobs_, quarantine_};
  ResultChecker checker_{fleet_, jobs_, quarantine_, writer_};
  WorkerFitness fitness_{store_, fleet_, jobs_};
  WorkerSessions sessions_{fleet_, jobs_, checker_, fitness_};

  std::deque<GamesAtTime> recent_games_;
  // Why nothing can be stored at the moment.
  absl::Status store_failure_;
  TimePoint next_commit_;
  TimePoint next_round_;
};

}  // namespace leitai
