#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "base/file_lock.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/roster.h"
#include "coordinator/scheduler/scheduler.h"

namespace leitai {

struct FleetOptions {
  // The coordinator belongs to one command, which started all the workers that it will ever have.
  // So a job that they cannot take fails, where otherwise it would wait.
  bool is_private = false;
  // A worker that is silent for this long is taken for lost.
  Duration silence_limit = 20s;
  // Told the name of each such worker.
  std::function<void(const std::string&)> on_silent_worker;
};

// Plays the jobs that this process owns: speaks the Fleet protocol, checks and stores results, and
// acknowledges them once they are on disk. Reads no clock. Not thread-safe.
class Dispatcher {
 public:
  // `on_job_stopped` is called whenever a job leaves the dispatcher.
  Dispatcher(Store& store, FleetOptions options, std::function<void()> on_job_stopped)
      : store_(store), options_(std::move(options)), on_job_stopped_(std::move(on_job_stopped)) {}

  // The ledger must be loaded for play, and saved as running.
  absl::Status Start(Ledger ledger, FileLock lock);

  // Returns false if the job is not here.
  bool Cancel(JobId id);
  std::optional<v1::Job> Describe(JobId id, Detail detail) const;

  void Connect(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now);
  void Receive(WorkerId id, const v1::WorkRequest& request, TimePoint now);
  void Disconnect(WorkerId id);

  // Does all that is due: commits, leases and sends. Gives the time of the next call, unless
  // something happens before.
  TimePoint Settle(TimePoint now);

  // Saves what it can, and leaves the jobs to be taken up again.
  void Shutdown();

 private:
  struct Running {
    Ledger ledger;
    FileLock lock;
    // The newest causes for which a worker declined the job, and an attempt came to nothing.
    std::string refusal;
    std::string mishap;
    bool has_new_results = false;
  };

  // A result that is not yet on disk.
  struct Pending {
    WorkerId worker;
    v1::LeaseId lease;
    // Absent if it is not wanted.
    std::optional<Attempt> attempt;
  };

  Running* Find(JobKey key);
  absl::Status Greet(WorkerId id, const v1::Hello& hello);
  void Offer(WorkerId id, JobKey key, const Running& job);
  void TakeAnswer(WorkerId id, const v1::Answer& answer);
  absl::Status TakeDelivery(WorkerId id, const v1::Delivery& delivery);
  void TakeRelease(WorkerId id, const v1::Release& release);
  void Dismiss(WorkerId id, const absl::Status& cause);

  // Marks a job as ended. It leaves the dispatcher once that is on disk.
  void End(Running& job, v1::JobState state, const std::string& error = "");
  absl::Status Persist(bool save_totals);
  absl::Status CommitResults();
  void SendDecisions();

  Store& store_;
  FleetOptions options_;
  std::function<void()> on_job_stopped_;
  Scheduler scheduler_;
  Roster roster_;
  std::map<JobKey, Running> jobs_;
  std::vector<Pending> pending_;
  // Why nothing can be stored at the moment.
  absl::Status store_failure_;
  TimePoint next_commit_;
  TimePoint next_round_;
};

}  // namespace leitai
