#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "base/mutex.h"
#include "base/status.h"
#include "base/time.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"
#include "worker/slots/prepared_job.h"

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

  // Waits for a lease. Gives nothing after `patience`, or once the queue is closed. It also gives
  // nothing if the queue has forgotten a job since the caller's last call, so that the caller can
  // drop that job's players. The caller keeps `forgotten_seen` for this, and starts it at 0.
  std::optional<Assignment> TakeLease(std::atomic<bool>& stop, uint64_t& forgotten_seen,
                                      std::optional<Duration> patience);
  void Finish(const v1::LeaseId& id, absl::StatusOr<v1::UnitResult> result);
  bool Knows(const PreparedJob& job) const;

  // Adds a warning to a job's report, once.
  void Warn(uint64_t job, const v1::Remark& warning);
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
  void TakeOfferIn(const v1::Offer& offer) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Drops the queued leases that match, and stops those in play.
  void Abandon(const std::function<bool(const v1::LeaseId&)>& matches)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Forget(uint64_t job) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void HandBack(const v1::LeaseId& id, const std::string& void_cause = "")
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Drops the turns of leases that have gone.
  void TrimTurns() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool CanStartNext() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int slots_;
  mutable Mutex mutex_;
  std::condition_variable work_;
  std::condition_variable sendable_;
  bool draining_ ABSL_GUARDED_BY(mutex_) = false;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  TimePoint last_busy_ ABSL_GUARDED_BY(mutex_) = Now();

  std::deque<v1::Offer> offers_ ABSL_GUARDED_BY(mutex_);
  // The offer that is being looked at, and its thread's flag.
  uint64_t preparing_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<bool>* preparing_stop_ ABSL_GUARDED_BY(mutex_) = nullptr;
  std::map<uint64_t, std::shared_ptr<const PreparedJob>> jobs_ ABSL_GUARDED_BY(mutex_);
  uint64_t forgotten_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<uint64_t, std::set<std::string>> warnings_ ABSL_GUARDED_BY(mutex_);
  // Set while the coordinator thinks that the cores are shared.
  std::optional<TimePoint> last_wait_for_cores_ ABSL_GUARDED_BY(mutex_);

  // Jobs take turns in the order in which their leases came, which keeps the coordinator's shares.
  // Each plays its lowest unit first, as the coordinator waits for those.
  std::deque<uint64_t> turns_ ABSL_GUARDED_BY(mutex_);
  std::map<Key, v1::Lease> queued_ ABSL_GUARDED_BY(mutex_);
  std::map<Key, Playing> playing_ ABSL_GUARDED_BY(mutex_);
  int busy_slots_ ABSL_GUARDED_BY(mutex_) = 0;

  std::map<Key, v1::Delivery> unacknowledged_ ABSL_GUARDED_BY(mutex_);
  std::deque<Key> unsent_ ABSL_GUARDED_BY(mutex_);
  v1::WorkRequest outgoing_ ABSL_GUARDED_BY(mutex_);
  TimePoint send_by_ ABSL_GUARDED_BY(mutex_) = TimePoint::max();
};

}  // namespace leitai
