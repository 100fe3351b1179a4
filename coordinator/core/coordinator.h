#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "coordinator/core/job_desk.h"
#include "coordinator/store/keyring.h"

namespace leitai {

// All that the services offer, without the network. One thread owns the jobs that run here; other
// jobs are read from the store on the caller's thread. Thread-safe.
class Coordinator {
 public:
  // `address` is where other processes on this data folder reach this one. `token_folder` is as
  // Keyring takes it.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Open(
      const std::filesystem::path& folder, const std::string& address, FleetOptions options,
      const std::filesystem::path& token_folder = {});
  ~Coordinator();

  const DataFolder& folder() const { return folder_; }
  Keyring& keyring() { return *keyring_; }
  JobDesk& desk() { return desk_; }

  absl::StatusOr<std::vector<JobId>> JobIds() const;
  // Id 0 is the newest job. Its programs' variables have no values.
  absl::StatusOr<v1::Job> Describe(JobId id, Detail detail);
  // The same with their values, which may be secrets.
  absl::StatusOr<v1::Job> DescribeWhole(JobId id, Detail detail);

  // For a list, in which one job that is damaged is shown as failed. Nothing if it has gone.
  absl::StatusOr<std::optional<v1::Job>> Summarize(JobId id);

  // Hands a job's units to `send` in batches, until that fails. Fails with Aborted if the job is
  // deleted or loses games meanwhile.
  absl::Status Export(const v1::ExportUnitsRequest& request,
                      const std::function<absl::Status(const v1::ExportUnitsResponse&)>& send);

  // Visits the counted games that the query finds, in order: each is its unit's game `index`.
  absl::Status VisitGames(const v1::Job& job, GameQuery query,
                          const std::function<void(const v1::StoredUnit&, int index)>& visit) const;

  // The number of jobs that have stopped here, and a wait for it to pass `seen`.
  uint64_t stops();
  void AwaitStop(uint64_t seen, Duration patience);

  // By name.
  std::vector<v1::Worker> Workers();
  absl::Status Quarantine(const std::string& worker);
  absl::Status Release(const std::string& worker);
  FleetFigures Figures();

  // A worker's stream. None of these blocks.
  WorkerId Connect(std::shared_ptr<WorkerLink> link);
  void Receive(WorkerId id, std::string serialized_request);
  void Disconnect(WorkerId id);

 private:
  Coordinator(DataFolder folder, Store store, const std::string& address,
              const FleetOptions& options);

  const DataFolder folder_;
  // Held by a standing coordinator.
  std::optional<FileLock> standing_;
  std::unique_ptr<Keyring> keyring_;
  std::atomic<WorkerId> last_worker_ = 0;

  std::mutex stops_mutex_;
  std::condition_variable stopped_;
  uint64_t stops_ = 0;

  // Only for the loop's thread.
  Store store_;
  Dispatcher dispatcher_;
  // Used again, so that parsing allocates little.
  v1::WorkRequest request_;

  EventLoop loop_;
  JobDesk desk_;
};

}  // namespace leitai
