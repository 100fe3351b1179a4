#include "worker/slots/work_queue.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/encoding.h"
#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/time.h"
#include "job/spec/remark.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

// While there is work in reserve, results wait this long for company.
constexpr Duration kBatchTime = 200ms;
constexpr size_t kMaxBatchBytes = kMebibyte;
// Between a signal to an engine and our noticing the same signal.
constexpr Duration kSignalSpread = 100ms;
// Cores count as shared until a unit begins this long after the last wait for them.
constexpr Duration kSharingMemory = 30s;

}  // namespace

void WorkQueue::BeginStream(v1::WorkRequest& first) {
  const MutexLock lock(mutex_);
  first.set_leaving(draining_);
  first.set_shares_cores(last_wait_for_cores_.has_value());
  v1::Hello& hello = *first.mutable_hello();
  for (const auto& [key, job] : jobs_) hello.add_jobs(key);
  for (const auto& [key, lease] : queued_) *hello.add_leases() = lease.id();
  for (const auto& [key, playing] : playing_) *hello.add_leases() = playing.id;
  unsent_.clear();
  for (const auto& [key, delivery] : unacknowledged_) {
    *hello.add_leases() = delivery.id();
    unsent_.push_back(key);
  }
  if (!unsent_.empty()) send_by_ = {};
}

void WorkQueue::Apply(const v1::WorkResponse& response) {
  const MutexLock lock(mutex_);
  for (const v1::LeaseId& id : response.acknowledged()) unacknowledged_.erase(KeyOf(id));
  for (const uint64_t job : response.closed_jobs()) Forget(job);
  for (const v1::Offer& offer : response.offers()) TakeOfferIn(offer);
  for (const v1::Lease& lease : response.leases()) {
    if (draining_ || !jobs_.contains(lease.id().job())) {
      HandBack(lease.id());
    } else if (queued_.emplace(KeyOf(lease.id()), lease).second) {
      turns_.push_back(lease.id().job());
    }
  }
  for (const v1::LeaseId& revoked : response.revoked()) {
    queued_.erase(KeyOf(revoked));
    if (const auto playing = playing_.find(KeyOf(revoked)); playing != playing_.end()) {
      *playing->second.stop = true;
    }
  }
  TrimTurns();
  if (!response.leases().empty() || !response.offers().empty() || !response.revoked().empty())
    work_.notify_all();
}

void WorkQueue::TakeOfferIn(const v1::Offer& offer) {
  if (draining_) return;
  if (const auto known = jobs_.find(offer.job()); known != jobs_.end()) {
    v1::Answer& answer = *outgoing_.add_answers();
    // The first answer may have been lost, and another worker's findings stored.
    const std::vector<v1::Examination>& examinations = known->second->examinations;
    answer.mutable_examinations()->Assign(examinations.begin(), examinations.end());
    answer.set_job(offer.job());
    answer.set_kind(v1::ANSWER_KIND_ACCEPTED);
    send_by_ = {};
    sendable_.notify_all();
  } else if (preparing_ != offer.job() &&
             std::ranges::count(offers_, offer.job(), &v1::Offer::job) == 0) {
    offers_.push_back(offer);
  }
}

v1::WorkRequest WorkQueue::TakeOutgoing(TimePoint deadline) {
  MutexLock lock(mutex_);
  while (Now() < std::min(deadline, send_by_)) lock.Wait(sendable_, std::min(deadline, send_by_));
  v1::WorkRequest request;
  for (size_t bytes = 0; !unsent_.empty() && bytes < kMaxBatchBytes; unsent_.pop_front()) {
    if (const auto kept = unacknowledged_.find(unsent_.front()); kept != unacknowledged_.end()) {
      bytes += kept->second.ByteSizeLong();
      *request.add_deliveries() = kept->second;
    }
  }
  // Results go before an answer that would take their leases away.
  if (unsent_.empty()) {
    request.MergeFrom(std::exchange(outgoing_, {}));
    send_by_ = TimePoint::max();
  }
  return request;
}

void WorkQueue::WakeSender() {
  const MutexLock lock(mutex_);
  send_by_ = {};
  sendable_.notify_all();
}

std::optional<v1::Offer> WorkQueue::TakeOffer(std::atomic<bool>& stop) {
  MutexLock lock(mutex_);
  while (!closed_ && offers_.empty()) lock.Wait(work_);
  if (closed_) return std::nullopt;
  v1::Offer offer = std::move(offers_.front());
  offers_.pop_front();
  preparing_ = offer.job();
  preparing_stop_ = &stop;
  stop = false;
  return offer;
}

void WorkQueue::Answer(const v1::Answer& answer, std::shared_ptr<const PreparedJob> job) {
  const MutexLock lock(mutex_);
  preparing_ = 0;
  if (*std::exchange(preparing_stop_, nullptr)) return;
  if (job) jobs_[answer.job()] = std::move(job);
  *outgoing_.add_answers() = answer;
  send_by_ = {};
  sendable_.notify_all();
}

void WorkQueue::TrimTurns() {
  if (turns_.size() == queued_.size()) return;
  std::map<uint64_t, int64_t> left;
  for (const auto& [key, lease] : queued_) ++left[lease.id().job()];
  for (const uint64_t job : std::exchange(turns_, {})) {
    if (left[job]-- > 0) turns_.push_back(job);
  }
}

bool WorkQueue::CanStartNext() const {
  if (turns_.empty()) return false;
  const int needed = jobs_.at(turns_.front())->slots;
  return busy_slots_ == 0 || busy_slots_ + needed <= slots_;
}

std::optional<WorkQueue::Assignment> WorkQueue::TakeLease(std::atomic<bool>& stop,
                                                          uint64_t& forgotten_seen,
                                                          std::optional<Duration> patience) {
  MutexLock lock(mutex_);
  const TimePoint deadline = patience ? Now() + *patience : TimePoint::max();
  while (!closed_ && forgotten_seen == forgotten_ && !CanStartNext() &&
         lock.Wait(work_, deadline)) {
  }
  if (closed_ || std::exchange(forgotten_seen, forgotten_) != forgotten_ || !CanStartNext())
    return std::nullopt;
  auto next = queued_.extract(queued_.lower_bound({turns_.front(), 0, 0}));
  turns_.pop_front();
  Assignment assignment{jobs_.at(next.mapped().id().job()), std::move(next.mapped())};
  const int slots = assignment.job->slots;
  playing_[next.key()] = {assignment.lease.id(), slots, &stop};
  busy_slots_ += slots;
  stop = false;
  // The next may have been waiting behind this one, for fewer slots.
  if (CanStartNext()) work_.notify_all();
  return assignment;
}

void WorkQueue::Finish(const v1::LeaseId& id, absl::StatusOr<v1::UnitResult> result) {
  const MutexLock lock(mutex_);
  const Playing playing = playing_.extract(KeyOf(id)).mapped();
  busy_slots_ -= playing.slots;
  last_busy_ = Now();
  if (playing.slots > 1) work_.notify_all();
  if (result.ok()) {
    v1::Delivery& delivery = unacknowledged_[KeyOf(id)];
    *delivery.mutable_id() = id;
    *delivery.mutable_result() = *std::move(result);
    unsent_.push_back(KeyOf(id));
    // The coordinator answers results with leases, which must come before the reserve runs out.
    const bool running_low = queued_.size() <= std::max<size_t>(slots_, unsent_.size());
    const TimePoint due = running_low ? TimePoint() : Now() + kBatchTime;
    if (due < send_by_) {
      send_by_ = due;
      sendable_.notify_all();
    }
  } else if (*playing.stop) {
    HandBack(id);
  } else if (absl::IsAborted(result.status())) {
    HandBack(id, Printable(MessageOf(result.status())));
  } else {
    v1::Answer& answer = *outgoing_.add_answers();
    answer.set_job(id.job());
    SetOutcome(result.status(), answer);
    // A unit in which the program wants a missing file would do the same on any worker.
    HandBack(id, answer.kind() == v1::ANSWER_KIND_BROKEN ? answer.cause() : "");
    Forget(id.job());
  }
}

bool WorkQueue::Knows(const PreparedJob& job) const {
  const MutexLock lock(mutex_);
  return std::ranges::any_of(jobs_, [&](const auto& known) { return known.second.get() == &job; });
}

void WorkQueue::Warn(uint64_t job, const v1::Remark& warning) {
  const MutexLock lock(mutex_);
  if (!jobs_.contains(job) || !warnings_[job].insert(RemarkText(warning)).second) return;
  v1::Answer& answer = *outgoing_.add_answers();
  answer.set_job(job);
  answer.set_kind(v1::ANSWER_KIND_ACCEPTED);
  *answer.add_remarks() = warning;
}

void WorkQueue::NoteCores(bool must_wait) {
  const MutexLock lock(mutex_);
  if (must_wait) {
    if (std::exchange(last_wait_for_cores_, Now())) return;
    LogInfo({"sharing_cores"},
            "taking turns for the cores with this user's other Leitai processes");
  } else {
    if (!last_wait_for_cores_ || Now() - *last_wait_for_cores_ < kSharingMemory) return;
    last_wait_for_cores_.reset();
  }
  outgoing_.set_shares_cores(must_wait);
  send_by_ = {};
  sendable_.notify_all();
}

Duration WorkQueue::IdleTime() {
  const MutexLock lock(mutex_);
  if (preparing_ != 0 || !offers_.empty() || !queued_.empty() || !playing_.empty())
    last_busy_ = Now();
  return Now() - last_busy_;
}

void WorkQueue::Drain() {
  const MutexLock lock(mutex_);
  if (std::exchange(draining_, true)) return;
  offers_.clear();
  if (preparing_stop_ != nullptr) *preparing_stop_ = true;
  for (const auto& [key, lease] : std::exchange(queued_, {})) HandBack(lease.id());
  turns_.clear();
  outgoing_.set_leaving(true);
  send_by_ = {};
  sendable_.notify_all();
}

bool WorkQueue::IsAboutToDrain() {
  MutexLock lock(mutex_);
  const TimePoint deadline = Now() + kSignalSpread;
  while (!draining_ && lock.Wait(sendable_, deadline)) {
  }
  return draining_;
}

void WorkQueue::Close() {
  Drain();
  const MutexLock lock(mutex_);
  closed_ = true;
  Abandon([](const v1::LeaseId&) { return true; });
  work_.notify_all();
}

bool WorkQueue::closed() const {
  const MutexLock lock(mutex_);
  return closed_;
}

bool WorkQueue::has_nothing_to_deliver() const {
  const MutexLock lock(mutex_);
  return draining_ && playing_.empty() && unacknowledged_.empty();
}

bool WorkQueue::settled() const {
  if (!has_nothing_to_deliver()) return false;
  const MutexLock lock(mutex_);
  return outgoing_.ByteSizeLong() == 0;
}

void WorkQueue::Abandon(const std::function<bool(const v1::LeaseId&)>& matches) {
  std::erase_if(queued_, [&](const auto& entry) { return matches(entry.second.id()); });
  TrimTurns();
  for (const auto& [key, playing] : playing_) {
    if (matches(playing.id)) *playing.stop = true;
  }
}

void WorkQueue::Forget(uint64_t job) {
  Abandon([&](const v1::LeaseId& id) { return id.job() == job; });
  std::erase_if(offers_, [&](const v1::Offer& offer) { return offer.job() == job; });
  if (preparing_ == job && preparing_stop_ != nullptr) {
    *preparing_stop_ = true;
    preparing_ = 0;
  }
  jobs_.erase(job);
  warnings_.erase(job);
  ++forgotten_;
  work_.notify_all();
}

void WorkQueue::HandBack(const v1::LeaseId& id, const std::string& void_cause) {
  v1::Release& release = *outgoing_.add_releases();
  *release.mutable_id() = id;
  release.set_void_cause(void_cause);
  send_by_ = {};
  sendable_.notify_all();
}

}  // namespace leitai
