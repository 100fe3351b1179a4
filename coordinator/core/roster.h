#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/time.h"
#include "coordinator/scheduler/scheduler.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

// The stream to one worker. No call blocks, and all do nothing once the stream has ended.
class WorkerLink {
 public:
  virtual ~WorkerLink() = default;

  virtual void Send(v1::WorkResponse response) = 0;
  // The stream holds back each request until the one before has been dealt with.
  virtual void ReadNext() = 0;
  virtual void Close(const absl::Status& cause) = 0;
  // Fails once the worker's token is revoked.
  virtual absl::Status CheckToken() { return absl::OkStatus(); }
  // Fills in the address and the token's name.
  virtual void Describe(v1::Worker& /*worker*/) const {}
};

// The connected workers, and what is waiting to be sent to each. Not thread-safe.
class Roster {
 public:
  struct Member {
    std::shared_ptr<WorkerLink> link;
    // Its name is empty until it has said hello.
    v1::Worker facts;
    bool runs_programs = false;
    bool leaving = false;
    TimePoint connected;
    TimePoint last_heard;
    TimePoint last_sent;
    v1::WorkResponse outgoing;
  };

  void Add(WorkerId id, std::shared_ptr<WorkerLink> link, TimePoint now);
  void Remove(WorkerId id);
  // Null if there is none.
  Member* Find(WorkerId id);

  // Takes in a worker's account of itself, or says what is wrong with it.
  absl::Status Greet(WorkerId id, const v1::Hello& hello);

  // Those that have said hello.
  std::vector<WorkerId> Greeted() const;

  // The next message to a member.
  v1::WorkResponse& MessageTo(WorkerId id);
  // Adds to that message. Only a worker that is leaving waits for this, so for any other it goes
  // with its next leases, or else once they are hastened.
  void Acknowledge(WorkerId id, v1::LeaseId lease);
  void HastenAcknowledgements();
  void SendMessages(TimePoint now);

  // Queues heartbeats, and gives those that have been silent for `limit`. Call it about every
  // `period`: a much longer gap means that we were suspended, which is no fault of theirs.
  std::vector<WorkerId> CheckSilence(TimePoint now, Duration limit, Duration period);

  const std::map<WorkerId, Member>& members() const { return members_; }

 private:
  std::map<WorkerId, Member> members_;
  std::set<WorkerId> with_messages_;
  std::optional<TimePoint> last_check_;
};

}  // namespace leitai
