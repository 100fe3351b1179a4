#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/core/fleet.h"
#include "coordinator/core/job_workers.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/verifier.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/job_locks.h"
#include "coordinator/store/store.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// A job that this process plays.
struct RunningJob {
  bool is_running() const { return ledger.stored().state == v1::JOB_STATE_RUNNING; }

  Ledger ledger;
  std::shared_ptr<JobLock> lock;
  Verifier verifier;
  JobWorkers workers;
  // By unit: the machine whose record of it was refused.
  std::map<uint64_t, std::string> refused_records;
  // The causes against machines whose records were shown to be wrong, by name.
  std::map<std::string, std::string> to_exclude;
  // The newest cause for which a worker did not get the job.
  std::string refusal;
  // The newest cause for which an attempt came to nothing.
  std::string void_cause;
  // The newest cause for which a worker failed at the job.
  std::string failure;
  // The workers whose declining or failure is in the report.
  std::set<std::string> decliners;
  // It has a new profile or epoch, which must be on disk before any game that was played under it.
  bool has_unsaved_spec = false;
  bool has_new_results = false;
  // Some worker has played it, which shows that its set-up works.
  bool was_played = false;
  bool is_due_for_review = false;
};

// The jobs that this process plays, and their offers to workers. Not thread-safe.
class RunningJobs {
 public:
  explicit RunningJobs(Fleet& fleet) : fleet_(fleet) {}

  // By key, with those that have ended and are not yet saved so.
  auto begin() { return jobs_.begin(); }
  auto end() { return jobs_.end(); }
  auto begin() const { return jobs_.begin(); }
  auto end() const { return jobs_.end(); }

  RunningJob& Add(Ledger ledger, std::shared_ptr<JobLock> lock);
  void Remove(JobKey key) { jobs_.erase(key); }
  void Clear() { jobs_.clear(); }

  // Null unless the job is running.
  RunningJob* Find(JobKey key);
  // Null unless the job is here.
  RunningJob* FindById(JobId id);

  // Gives the job to the scheduler and offers it to the workers, or takes it back from both.
  void Schedule(RunningJob& job, std::vector<uint64_t> complete);
  void Unschedule(JobKey key);

  // Why the worker may not play the job; empty if it may.
  std::string Objection(const v1::Worker& worker, const RunningJob& job) const;
  // Does nothing if there is an objection.
  void Offer(WorkerId id, RunningJob& job);

  // Marks a job as ended. It is removed once that is on disk.
  void End(RunningJob& job, v1::JobState state, const std::string& error = "");
  // Ends it as failed, for a cause that resuming it would not mend.
  void EndForGood(RunningJob& job, const std::string& error);
  // Whether any has ended since the last call.
  bool TakeNewEnds() { return std::exchange(has_new_end_, false); }

 private:
  Fleet& fleet_;
  std::map<JobKey, RunningJob> jobs_;
  bool has_new_end_ = false;
};

}  // namespace leitai
