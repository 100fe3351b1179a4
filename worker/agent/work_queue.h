#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <tuple>

#include "leitai/v1/fleet.pb.h"
#include "worker/agent/prepared_job.h"

namespace leitai {

// All that a worker holds: offers to look at, leases to play, and results that are not yet
// acknowledged. It stands between the stream, which comes and goes, and the threads that work.
// Thread-safe.
class WorkQueue {
 public:
  struct Assignment {
    std::shared_ptr<const PreparedJob> job;
    v1::Lease lease;
  };

  explicit WorkQueue(int slots) : slots_(slots) {}

  // For the stream.

  // Fills in what the worker still holds, and queues every unacknowledged result again.
  void BeginStream(v1::WorkRequest& first);
  void Apply(const v1::WorkResponse& response);
  // Waits until there is something worth sending, or until `deadline`, and gives what there is.
  v1::WorkRequest TakeOutgoing(TimePoint deadline);
  // Ends that wait.
  void WakeSender();

  // For the threads that work. Each passes a flag of its own, which is set when the work in hand is
  // no longer wanted.

  // Blocks; gives nothing once the queue is closed.
  std::optional<v1::Offer> TakeOffer(std::atomic<bool>& stop);
  // `job` is null unless the answer accepts it.
  void Answer(const v1::Answer& answer, std::shared_ptr<const PreparedJob> job);

  // Waits for a lease. Gives nothing after `patience`, once the queue is closed, or if a job has
  // been forgotten since the last call with this `forgotten`, which counts such jobs.
  std::optional<Assignment> TakeLease(std::atomic<bool>& stop, uint64_t& forgotten,
                                      std::optional<Duration> patience);
  void Finish(const v1::LeaseId& id, absl::StatusOr<v1::UnitResult> result);
  bool Knows(const PreparedJob& job) const;

  // Adds a warning to a job's report, once.
  void Warn(uint64_t job, const std::string& text);
  // Hears whether a thread must wait for cores that another process has. The coordinator is told of
  // that, and again once it has not happened for a while.
  void NoteCores(bool must_wait);

  // How long it has had no offer or lease in hand.
  Duration IdleTime();

  // Takes no more work, and hands back the leases that are not in play.
  void Drain();
  // Whether it is drained, or will be in a moment. Batch systems send SIGTERM to the engines too,
  // in any order, and their deaths are then no fault of theirs.
  bool IsAboutToDrain();
  // As Drain, and stops the leases in play too.
  void Close();
  bool closed() const;
  // Whether it has been drained, and has no result and will have none.
  bool has_nothing_to_deliver() const;
  // The same, and the coordinator has been sent all else too.
  bool settled() const;

 private:
  using Key = std::tuple<uint64_t, uint64_t, uint64_t>;

  struct Playing {
    v1::LeaseId id;
    int slots;
    std::atomic<bool>* stop;
  };

  static Key KeyOf(const v1::LeaseId& id) { return {id.job(), id.unit(), id.attempt()}; }
  void TakeOfferIn(const v1::Offer& offer);
  // Drops the queued leases that match, and stops those in play.
  void Abandon(const std::function<bool(const v1::LeaseId&)>& matches);
  void Forget(uint64_t job);
  void HandBack(const v1::LeaseId& id, const std::string& void_cause = "");
  // Drops the turns of leases that have gone.
  void TrimTurns();
  bool CanStartNext() const;

  const int slots_;
  mutable std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable sendable_;
  bool draining_ = false;
  bool closed_ = false;
  TimePoint last_busy_ = Now();

  std::deque<v1::Offer> offers_;
  // The offer that is being looked at, and its thread's flag.
  uint64_t preparing_ = 0;
  std::atomic<bool>* preparing_stop_ = nullptr;
  std::map<uint64_t, std::shared_ptr<const PreparedJob>> jobs_;
  uint64_t forgotten_ = 0;
  std::map<uint64_t, std::set<std::string>> warnings_;
  // Set while the coordinator thinks that the cores are shared.
  std::optional<TimePoint> last_wait_for_cores_;

  // Jobs take turns in the order in which their leases came, which keeps the coordinator's shares.
  // Each plays its lowest unit first, as the coordinator waits for those.
  std::deque<uint64_t> turns_;
  std::map<Key, v1::Lease> queued_;
  std::map<Key, Playing> playing_;
  int busy_slots_ = 0;

  std::map<Key, v1::Delivery> unacknowledged_;
  std::deque<Key> unsent_;
  v1::WorkRequest outgoing_;
  TimePoint send_by_ = TimePoint::max();
};

}  // namespace leitai
